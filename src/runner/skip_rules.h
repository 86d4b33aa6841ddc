// Everything that can keep a case from running on one stack.
#pragma once

#include "model/plan/safety.h"
#include "scenario/known/known_faults.h"
#include "worker/toolkit/toolkit.h"

namespace culimit {

struct SkipRules {
    const DeviceFacts& facts;
    const Toolkit& toolkit;
    const SafetyLimits& limits;
    const KnownFaults& known;
    // Runs on other GPUs go on beside this one.
    bool has_company = false;

    // But for a known fault of certain kernels only, which `hazard` tells of once they are known.
    std::optional<Skip> obstacle(const Case& coming, const Plan& plan) const;
    std::optional<Skip> hazard(const Job& coming, const Plan& plan, std::string_view kernels) const;
    // Whether it runs although a known fault says that it will fault the device.
    bool faults_knowingly(const Job& coming, const Plan* plan = nullptr,
                          std::string_view kernels = {}) const {
        return limits.allow_faults && known.hazard(coming, plan, kernels) != nullptr;
    }
    std::optional<Skip> missing_library(std::string_view library) const;
    std::optional<Skip> safety_obstacle(const Plan& plan, bool expects_fault) const;
    std::optional<Skip> obstacle(const Case& coming) const {
        return obstacle(coming, make_plan(coming.job, facts));
    }
    // For Job::memory_limit.
    std::optional<u64> memory_limit() const;
};

} // namespace culimit
