#include "runner/skip_rules.h"

#include "support/host_memory.h"
#include "worker/toolkit/compilers.h"

namespace culimit {
namespace {

// Reading what the host can spare costs as much as a small case does.
constexpr u64 kAlwaysSpared = 16 * kMiB;

// No part of a name is blank.
constexpr std::string_view kNoKernelInParticular = " ";

} // namespace

std::optional<Skip> SkipRules::obstacle(const Case& coming, const Plan& plan) const {
    if (std::optional<Skip> skip = missing_library(plan.library())) {
        return skip;
    }
    if (coming.job.probe == kCollectiveProbe && !has_company &&
        parameter_named(coming.job.params, kRanksParameter) == Scalar(i64{0})) {
        return Skip{SkipCause::no_rank,
                    "it needs several GPUs and --device all, or 'ranks' that share one"};
    }
    if (plan.call() != nullptr && !plan.call()->is_kernel()) {
        if (std::string missing =
                missing_compiler(plan.code().call, toolkit, architecture_of(facts));
            !missing.empty()) {
            return Skip{SkipCause::no_library, std::move(missing)};
        }
    }
    if (std::optional<Skip> skip = hazard(coming.job, plan, kNoKernelInParticular)) {
        return skip;
    }
    return safety_obstacle(plan, coming.expects(Outcome::fault) || coming.spec->may_fault);
}

std::optional<Skip> SkipRules::missing_library(std::string_view library) const {
    const std::string missing =
        facts.kind == DeviceKind::cuda && !library.empty() ? toolkit.missing_for(library) : "";
    if (missing.empty()) {
        return std::nullopt;
    }
    return Skip{SkipCause::no_library,
                toolkit.root.empty()
                    ? formatted("it needs a toolkit with lib{}, and the run has none", missing)
                    : formatted("the toolkit has no lib{}", missing)};
}

std::optional<Skip> SkipRules::hazard(const Job& coming, const Plan& plan,
                                      std::string_view kernels) const {
    const KnownFault* const fault =
        limits.allow_faults ? nullptr : known.hazard(coming, &plan, kernels);
    if (fault == nullptr) {
        return std::nullopt;
    }
    return Skip{SkipCause::allow_faults,
                formatted("it needs --allow-faults, for the known fault '{}': {}", fault->cause(),
                          fault->note)};
}

std::optional<Skip> SkipRules::safety_obstacle(const Plan& plan, bool expects_fault) const {
    const bool small = host_bytes(footprint_of(plan), facts) <= kAlwaysSpared;
    return SafetyCheck{facts, limits, small ? kAlwaysSpared : read_host_memory().usable()}.obstacle(
        plan, expects_fault);
}

std::optional<u64> SkipRules::memory_limit() const {
    const bool shares_host_memory = facts.integrated && facts.kind == DeviceKind::cuda;
    return SafetyCheck{facts, limits,
                       shares_host_memory ? read_host_memory().usable() : kLargestSize}
        .memory_limit();
}

} // namespace culimit
