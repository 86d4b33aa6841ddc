// The checks of one plan: run in batches, with the most telling finding kept.
#pragma once

#include "worker/checks/evidence.h"

#include <map>

namespace culimit {

class CheckQueue {
public:
    void queue(const Check& check) { queued_.push_back(check); }
    bool has_queued() const { return !queued_.empty(); }
    void run_queued(Checker& checker);

    bool has_found_any() const { return !findings_.empty(); }
    bool has_found(Region region) const;
    // An output that was checked by other means.
    void count_output(u64 elements, std::optional<Observation> finding);

    // Throws CheckerFailed where no output was checked, unless none was meant to be.
    Observation conclusion(bool faults_only = false) const;

private:
    void note(Region region, std::optional<Observation> finding);

    std::vector<Check> queued_;
    u64 checked_ = 0;
    // The last check of each output of a user's code.
    std::map<const Buffer*, CheckKind> kinds_;
    // The outputs of a plan that have a tolerance all have the same.
    std::optional<double> error_bound_;
    double largest_error_ = 0;
    std::vector<std::pair<Region, Observation>> findings_;
};

} // namespace culimit
