// The further calls by which the first result of a user's code is weighed.
#pragma once

#include "model/result/observation.h"
#include "scenario/case.h"

namespace culimit {

class Reruns {
public:
    // It runs a case on the same seed as the first run, or gives a skip.
    using Runner = std::function<Execution(const Case&, bool timed)>;

    Reruns(Runner runner, const DeviceFacts& its_facts)
        : facts(its_facts), runner_(std::move(runner)) {}

    // After one has faulted the GPU or timed out, the rest are not made.
    Execution run(const Case& one, bool timed = false) {
        Execution execution = has_hurt_device_ ? Execution{} : runner_(one, timed);
        has_hurt_device_ |= execution.hurt_device;
        return execution;
    }

    Execution run_allowing_rounding(Case one) {
        one.job.controls.allows_rounding = true;
        return run(one);
    }

    bool has_hurt_device() const { return has_hurt_device_; }

    const DeviceFacts& facts;

private:
    Runner runner_;
    bool has_hurt_device_ = false;
};

inline bool is_right(const Execution& execution) {
    return !execution.skip && !execution.harness_error && execution.seen.outcome == Outcome::ok;
}

inline bool has_detail(const Observation& seen, std::string_view key) {
    return find_named(seen.details, key) != nullptr;
}

// The evidence accuses nobody, so its causes go too.
inline void make_error(Execution& execution, std::string_view explanation) {
    execution.harness_error = true;
    std::erase_if(execution.seen.diagnosis,
                  [](const Diagnosis& one) { return one.kind != Cause::nan; });
    execution.seen.reason = formatted("{}. Here, {}", explanation, execution.seen.reason);
}

} // namespace culimit
