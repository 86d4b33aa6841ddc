#include "plan/duration.h"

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

} // namespace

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

double estimate_seconds(const Plan& plan, const DeviceFacts& facts) {
    constexpr double kOverhead = 3e-4;
    // Mapping, filling, checking and timing, in passes over the memory.
    constexpr double kPasses = 12;
    double seconds =
        kOverhead + kPasses * static_cast<double>(footprint_of(plan).total) / rates_of(facts).bytes;
    for (const Launch* const launch : plan.all<Launch>()) {
        seconds += estimate_seconds(*launch, facts);
    }
    return seconds;
}

} // namespace culimit
