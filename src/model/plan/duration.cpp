#include "model/plan/duration.h"

#include "model/plan/burn.h"
#include "model/plan/memory_patterns.h"

namespace culimit {
namespace {

// Each in units a second.
struct Rates {
    double blocks;
    double threads;
    double bytes;
};

Rates rates_of(const DeviceFacts& facts) {
    const auto processors = static_cast<double>(std::max<u64>(facts.multiprocessors, 1));
    if (facts.kind == DeviceKind::host) {
        return {1e8 * processors, 5e8 * processors, 4e9 * processors};
    }
    return {1e7 * processors, 1e9 * processors,
            0.9e9 * static_cast<double>(facts.peak_gb_per_s.value_or(200))};
}

double estimate_seconds(const Launch& launch, const DeviceFacts& facts) {
    if (!broken_launch_limit(launch.shape, facts).empty()) {
        return 0;
    }
    const Rates rates = rates_of(facts);
    const auto blocks = static_cast<double>(launch.shape.grid.volume());
    return std::max({blocks / rates.blocks,
                     blocks * static_cast<double>(launch.shape.block.volume()) / rates.threads,
                     static_cast<double>(launch.bytes_moved) / rates.bytes});
}

// On a card that is slow at the type.
double product_seconds(const Burn& burn, const DeviceFacts& facts) {
    return operations_of(burn) / static_cast<double>(std::max<u64>(facts.multiprocessors, 1)) /
           (burn.type == BurnType::f64 ? 6e9 : 1.5e11);
}

double estimate_seconds(const Load& load, const DeviceFacts& facts) {
    double pass_s = 0;
    if (load.burn) {
        pass_s = product_seconds(*load.burn, facts);
    } else if (load.link) {
        constexpr double kSlowLinkBytesPerSecond = 1e10;
        pass_s = 16 * static_cast<double>(load.link->words) / kSlowLinkBytesPerSecond;
    } else if (load.memory) {
        const double step_s = 16 * static_cast<double>(load.memory->words) / rates_of(facts).bytes;
        for (const PatternSteps& pattern : patterns_of(*load.memory, 0, 0)) {
            for (const MemoryStep& step : pattern.steps) {
                const Hold* const hold = std::get_if<Hold>(&step);
                pass_s += hold != nullptr ? hold->seconds : step_s;
            }
        }
    }
    return std::max(load.seconds, static_cast<double>(load.passes) * pass_s);
}

} // namespace

double longest_launch_seconds(const Plan& plan, const DeviceFacts& facts) {
    double longest = plan.burn() != nullptr ? product_seconds(*plan.burn(), facts) : 0;
    for (const Launch* const launch : plan.all<Launch>()) {
        longest = std::max(longest, estimate_seconds(*launch, facts));
    }
    return longest;
}

double estimate_seconds(const Plan& plan, const DeviceFacts& facts) {
    constexpr double kOverhead = 3e-4;
    // Mapping, filling, checking and timing, in passes over the memory.
    constexpr double kPasses = 12;
    double seconds =
        kOverhead + kPasses * static_cast<double>(footprint_of(plan).total) / rates_of(facts).bytes;
    for (const Launch* const launch : plan.all<Launch>()) {
        seconds += estimate_seconds(*launch, facts);
    }
    for (const Collective* const collective : plan.all<Collective>()) {
        seconds += collective->seconds;
    }
    for (const Load* const load : plan.all<Load>()) {
        seconds += estimate_seconds(*load, facts);
    }
    return seconds;
}

} // namespace culimit
