#include "runner/skip_rules.h"

#include "support/host_memory.h"

namespace culimit {
namespace {

// Reading what the host can spare costs as much as a small case does.
constexpr u64 kAlwaysSpared = 16 * kMiB;

} // namespace

std::optional<Skip> SkipRules::obstacle(const Case& coming, const Plan& plan) const {
    if (facts.kind == DeviceKind::cuda && !plan.library().empty()) {
        if (const std::string missing = toolkit.missing_for(plan.library()); !missing.empty()) {
            return Skip{
                SkipCause::no_library,
                toolkit.root.empty()
                    ? formatted("it needs a toolkit with lib{}, and the run has none", missing)
                    : formatted("the toolkit has no lib{}", missing)};
        }
    }
    if (const KnownFault* const fault = limits.allow_faults ? nullptr : known.hazard(coming)) {
        return Skip{SkipCause::allow_faults,
                    formatted("it needs --allow-faults, for the known fault '{}': {}", fault->name,
                              fault->note)};
    }
    const bool small = host_bytes(footprint_of(plan), facts) <= kAlwaysSpared;
    return SafetyCheck{facts, limits, small ? kAlwaysSpared : read_host_memory().usable()}.obstacle(
        plan, coming.expects(Outcome::fault));
}

std::optional<u64> SkipRules::memory_limit() const {
    const bool shares_host_memory = facts.integrated && facts.kind == DeviceKind::cuda;
    return SafetyCheck{facts, limits,
                       shares_host_memory ? read_host_memory().usable() : kLargestSize}
        .memory_limit();
}

} // namespace culimit
