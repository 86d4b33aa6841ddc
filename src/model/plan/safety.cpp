#include "model/plan/safety.h"

#include "model/plan/burn.h"
#include "model/plan/duration.h"

namespace culimit {
namespace {

// Watchdogs allow a kernel a few seconds, and the estimate is rough.
constexpr double kLongestWatchedLaunch = 0.5;
// At extreme shapes a library runs far below the memory's speed.
constexpr u64 kLargestWatchedCall = kGiB;

// Sizes that round to the same text are given in bytes.
Skip too_large(SkipCause cause, u64 needed, std::string_view memory, std::string_view holder,
               u64 room) {
    const bool alike = human_bytes(needed) == human_bytes(room);
    const auto size = [&](u64 bytes) {
        return alike ? counted(bytes, "byte") : human_bytes(bytes);
    };
    return {cause,
            formatted("needs {} of {}, and {} {}", size(needed), memory, holder, size(room))};
}

std::string missing_feature(const Plan& plan, const DeviceFacts& facts) {
    if (facts.kind == DeviceKind::host &&
        (plan.call() != nullptr ? plan.call()->is_kernel() : !plan.library().empty())) {
        return plan.call() != nullptr
                   ? "the host device cannot run a user's kernel"
                   : formatted("the host device cannot run lib{}", plan.library());
    }
    if (facts.kind == DeviceKind::host && !plan.all<Collective>().empty()) {
        return "the host device cannot run libnccl";
    }
    const bool maps_by_hand = plan.guard != Guard::canary && plan.guard != Guard::none;
    const std::string_view need =
        plan.guard == Guard::net ? "a range of aliases" : "an unmapped range";
    for (const Buffer& buffer : plan.buffers) {
        if (buffer.space == MemorySpace::managed && !facts.managed_memory) {
            return "the device has no managed memory";
        }
        if (maps_by_hand && facts.kind == DeviceKind::cuda && buffer.space != MemorySpace::device) {
            return formatted("guard '{}' needs {}, and {} memory cannot have one",
                             name_of(plan.guard), need, name_of(buffer.space));
        }
    }
    if (maps_by_hand && !facts.virtual_memory) {
        return formatted("guard '{}' needs {}, and the device does not support CUDA's virtual "
                         "memory management API",
                         name_of(plan.guard), need);
    }
    for (const Launch* const launch : plan.all<Launch>()) {
        if (launch->shape.grouping == Grouping::cluster && facts.max_cluster_blocks == 0) {
            return "the device has no clusters";
        }
        if (launch->shape.grouping == Grouping::cooperative && facts.max_cooperative_blocks == 0) {
            return "the device has no cooperative launches";
        }
    }
    if (const Burn* const burn = plan.burn()) {
        return burn_obstacle(burn->type, burn->engine, facts);
    }
    if (!facts.concurrent_managed_access && !plan.all<Prefetch>().empty()) {
        return "the device cannot prefetch managed memory";
    }
    return {};
}

u64 beside_display(const DeviceFacts& facts) {
    const u64 free = facts.free_memory.value_or(facts.total_memory);
    return free - std::min(free, std::max(512 * kMiB, facts.total_memory / 16));
}

std::optional<Skip> memory_obstacle(const Plan& plan, const SafetyCheck& safety) {
    const auto& [facts, limits, host_memory] = safety;
    const Footprint need = footprint_of(plan);
    const u64 on_card = need.device + need.managed;
    const u64 free = facts.free_memory.value_or(facts.total_memory);
    if (need.managed > limits.max_managed) {
        return too_large(SkipCause::max_managed, need.managed, "managed memory", "--max-managed is",
                         limits.max_managed);
    }
    if (limits.max_memory && need.total > *limits.max_memory) {
        return too_large(SkipCause::max_memory, need.total, "memory", "--max-memory is",
                         *limits.max_memory);
    }
    if (host_bytes(need, facts) > host_memory) {
        return too_large(SkipCause::host_memory, host_bytes(need, facts), "host memory",
                         "the host can spare", host_memory);
    }
    // The driver refuses too much device memory, but it would oversubscribe managed memory.
    const bool driver_decides = plan.tests_allocation && need.managed == 0;
    if (on_card > free && !driver_decides && !facts.integrated) {
        Skip skip = too_large(SkipCause::memory, on_card, "GPU memory", "the free memory is", free);
        // The driver and the context take some of any card's memory.
        skip.cannot_apply = on_card > facts.total_memory - std::min(facts.total_memory / 16, kGiB);
        return skip;
    }
    if (facts.watchdog && !limits.max_memory && on_card > beside_display(facts)) {
        return too_large(SkipCause::max_memory, on_card, "GPU memory",
                         "on a GPU with a display --max-memory is by default",
                         beside_display(facts));
    }
    return std::nullopt;
}

} // namespace

std::optional<Skip> watchdog_obstacle(const Plan& plan, const DeviceFacts& facts) {
    if (!facts.watchdog) {
        return std::nullopt;
    }
    if (!(plan.all<LibraryCall>().empty() && plan.all<HostCall>().empty()) &&
        footprint_of(plan).total > kLargestWatchedCall) {
        return Skip{SkipCause::watchdog,
                    formatted("a library call on {} could trip the display's watchdog, which "
                              "needs --allow-faults",
                              human_bytes(footprint_of(plan).total))};
    }
    if (const double seconds = longest_launch_seconds(plan, facts);
        seconds > kLongestWatchedLaunch) {
        return Skip{SkipCause::watchdog,
                    formatted("a launch of about {} could trip the display's watchdog, "
                              "which needs --allow-faults",
                              human_seconds(seconds))};
    }
    return std::nullopt;
}

u64 host_bytes(const Footprint& footprint, const DeviceFacts& facts) {
    return facts.integrated ? footprint.total : footprint.host + footprint.managed;
}

std::optional<u64> SafetyCheck::memory_limit() const {
    const std::optional<u64> limit =
        facts.watchdog ? limits.max_memory.value_or(beside_display(facts)) : limits.max_memory;
    return facts.integrated ? std::min(limit.value_or(host_memory), host_memory) : limit;
}

u64 SafetyCheck::usable_memory() const {
    // Guards, the checker and the driver's own tables need some too.
    const u64 free = facts.free_memory.value_or(facts.total_memory);
    const u64 left = free - std::min(free / 2, std::max(128 * kMiB, free / 256));
    // The host's other processes come and go.
    return std::min(
        {left, memory_limit().value_or(left), facts.integrated ? host_memory / 2 : left});
}

std::optional<Skip> SafetyCheck::obstacle(const Plan& plan, bool expects_fault) const {
    if (std::string missing = missing_feature(plan, facts); !missing.empty()) {
        return Skip{SkipCause::unsupported, std::move(missing), facts.kind == DeviceKind::cuda};
    }
    if (expects_fault && !limits.allow_faults) {
        return Skip{SkipCause::allow_faults,
                    "it is expected to fault the device, which needs --allow-faults"};
    }
    if (std::optional<Skip> skip = memory_obstacle(plan, *this)) {
        return skip;
    }
    return limits.allow_faults ? std::nullopt : watchdog_obstacle(plan, facts);
}

} // namespace culimit
