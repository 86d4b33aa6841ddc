#include "runner/attempts.h"

#include "device/host/host_memory.h"

namespace culimit {
namespace {

constexpr double kGpuTimeoutSeconds = 60;
constexpr double kHostTimeoutSeconds = 600;
// Reading what the host can spare costs as much as a small case does.
constexpr u64 kAlwaysSpared = 16 * kMiB;

} // namespace

std::optional<Skip> find_obstacle(const Case& tried, const DeviceFacts& facts,
                                  const SafetyLimits& limits) {
    const Plan plan = make_plan(tried.job, facts);
    const bool small = host_bytes(footprint_of(plan), facts) <= kAlwaysSpared;
    return Admission{facts, limits, small ? kAlwaysSpared : read_host_memory().usable()}.obstacle(
        plan, tried.expects(Outcome::fault));
}

std::optional<Skip> WorkerAttempts::obstacle(const Case& tried) const {
    if (ends_sweep_) {
        return Skip{SkipCause::sweep_ended, "an earlier try faulted or timed out on the device"};
    }
    return find_obstacle(tried, facts_, head_.options.safety);
}

Execution WorkerAttempts::attempt(const Case& tried, bool timed) {
    if (std::optional<Skip> skip = obstacle(tried)) {
        return Execution::skipped(std::move(*skip));
    }
    Order order{tried.job, timed};
    order.job.salt = derive_salt(derive_salt(head_.seed, tried.id), std::to_string(pass_));
    const double timeout_s = tried.spec->timeout_s.value_or(head_.options.timeout_s.value_or(
        facts_.kind == DeviceKind::host ? kHostTimeoutSeconds : kGpuTimeoutSeconds));
    Execution execution = supervisor_.execute(order, make_plan(order.job, facts_), timeout_s);
    ends_sweep_ = execution.hurt_device && (execution.seen.outcome == Outcome::timeout ||
                                            !head_.options.safety.allow_faults);
    return execution;
}

} // namespace culimit
