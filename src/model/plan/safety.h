// Whether a plan may run on a device. A case is never shrunk to fit.
#pragma once

#include "model/device/facts.h"
#include "model/plan/plan.h"
#include "model/result/outcome.h"

namespace culimit {

struct SafetyLimits {
    bool allow_faults = false;
    u64 max_managed = 256 * kMiB;
    std::optional<u64> max_memory;

    static void fields(auto& self, auto&& visit) {
        visit("allow_faults", self.allow_faults);
        visit("max_managed", self.max_managed);
        visit("max_memory", self.max_memory);
    }
};

struct SafetyCheck {
    const DeviceFacts& facts;
    const SafetyLimits& limits;
    // What the host can spare.
    u64 host_memory;

    // The most that a case may take of the device, workspaces too, where a safety limit says so.
    std::optional<u64> memory_limit() const;

    // For DeviceFacts::usable_memory.
    u64 usable_memory() const;

    // The reason to skip the plan, if there is one.
    std::optional<Skip> obstacle(const Plan& plan, bool expects_fault) const;
};

// What a plan takes of the host's memory.
u64 host_bytes(const Footprint& footprint, const DeviceFacts& facts);

// Where the GPU drives a display, and the plan may take longer than its watchdog allows.
std::optional<Skip> watchdog_obstacle(const Plan& plan, const DeviceFacts& facts);

} // namespace culimit
