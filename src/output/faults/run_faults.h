// The faults that a run shows, with each cause counted once.
#pragma once

#include "model/result/failure_groups.h"
#include "scenario/known/known_fault.h"

namespace culimit {

struct FaultCase {
    const Result* result;
    // The entry that it matches, if any.
    const KnownFault* entry;
};

struct RunFault {
    // The name of a known fault's cause. For any other, what its failures share.
    std::string key;
    bool is_known = false;
    // The first is the best example: the one that the list names, one of the cause's own entry,
    // and then the smallest.
    std::vector<FaultCase> cases;
    // It also counts those of a hunt that are not kept as examples.
    u64 count = 0;
};

// The failures of another release are matched anew, so that they get today's names. All that it
// gives points into the report and into itself.
class RunFaults {
public:
    explicit RunFaults(const Report& report);
    RunFaults(const RunFaults&) = delete;
    RunFaults& operator=(const RunFaults&) = delete;
    ~RunFaults() = default;

    // In the order of failure_groups.
    const std::vector<RunFault>& all() const { return faults_; }

    const KnownFault& cause_of(const KnownFault& entry) const {
        return *std::ranges::find(entries_, entry.cause(), &KnownFault::name);
    }

    // It names the call, the effect and the condition.
    std::string title_of(const FaultCase& example) const;

private:
    const Report& report_;
    std::vector<KnownFault> entries_;
    std::vector<RunFault> faults_;
};

} // namespace culimit
