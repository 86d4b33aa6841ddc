// The wrong elements of one buffer under sustained load, over all of its checks.
#pragma once

#include "kernels/error_log.cuh"
#include "model/plan/plan.h"
#include "worker/checks/checker.h"
#include "worker/load/load_findings.h"

#include <set>

namespace culimit {

class LoadErrors final : public LoadFindings {
public:
    LoadErrors(Checker& checker, const Buffer& buffer, u8* data);

    // Zeroed, for the checking kernels that follow.
    struct Counters {
        u8* stripes;
        u8* log;
    };
    Counters open();

    // Reads what `checks` kernels over [first, end) have found, and says whether all was right.
    // `describe` gives a wrong element's place; `rereads` where it is still as the kernel saw it.
    // Throws CheckerFailed.
    bool close(i64 first, i64 end, u64 checks, bool rereads,
               const std::function<std::string(i64 index)>& describe);

    // The host reads one element back that the kernels have passed.
    void read_back(i64 index, u64 expected, std::string place);

    u64 checked() const override { return checked_; }
    u64 mismatches() const override { return seen_.mismatches.value_or(0); }
    u64 right_rounds() const override { return rounds_ - bad_rounds_; }
    std::optional<Observation> finding() const override;

    // The SM that made an element, where the checking kernel cannot tell.
    std::function<u32(i64 index)> sm_of;

private:
    u64 read_element(i64 index) const;
    void count(u64 mismatches, u64 unwritten, i64 first_bad, i64 last_bad);
    void note(const LoggedError& error, bool rereads, std::string place);

    Checker& checker_;
    const Buffer& buffer_;
    u8* data_;
    Allocation log_;
    u64 checked_ = 0;
    u64 rounds_ = 0;
    u64 bad_rounds_ = 0;
    bool passed_wrongly_ = false;
    std::set<u32> sms_;
    Observation seen_;
};

} // namespace culimit
