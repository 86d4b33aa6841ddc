#include "worker/timing/summary.h"

#include "support/rounding.h"
#include "worker/checks/checker.h"

#include <cmath>

namespace culimit {
namespace {

// The cache may serve its own size of the reads, and hold back as much of the writes. An integrated
// GPU does not report its memory's true clock.
void require_possible(u64 bytes_moved, double milliseconds, const DeviceFacts& facts) {
    const u64 cached = 2 * facts.l2_cache.value_or(bytes_moved);
    if (!facts.peak_gb_per_s || facts.integrated || bytes_moved <= cached) {
        return;
    }
    const double rate = static_cast<double>(bytes_moved - cached) / milliseconds / 1e6;
    if (rate > static_cast<double>(*facts.peak_gb_per_s)) {
        throw CheckerFailed(formatted(
            "it seemed to move at least {:.0f} GB/s, and the memory's peak is {} GB/s; unless the "
            "card is overclocked, culimit has miscounted the work or its time",
            rate, *facts.peak_gb_per_s));
    }
}

} // namespace

double error_of_median(std::vector<double> milliseconds) {
    // For normal noise, sigma is 0.74 of that range, and a median errs 1.25 times as much as a
    // mean.
    constexpr double kErrorPerRange = 0.93;
    std::ranges::sort(milliseconds);
    const std::size_t quarter = milliseconds.size() / 4;
    return kErrorPerRange *
           (milliseconds.rbegin()[static_cast<i64>(quarter)] - milliseconds[quarter]) /
           std::sqrt(static_cast<double>(std::min(milliseconds.size(), kMostIndependentSamples)));
}

Timing summarize_timing(std::vector<double> milliseconds, u64 bytes_moved,
                        const DeviceFacts& facts) {
    std::sort(milliseconds.begin(), milliseconds.end());
    const double median = milliseconds[milliseconds.size() / 2];
    Timing timing{.median_ms = rounded(median, 6),
                  .min_ms = rounded(milliseconds.front(), 6),
                  .max_ms = rounded(milliseconds.back(), 6),
                  .launches = milliseconds.size(),
                  .warm = milliseconds.size() > 1};
    if (median <= 0) {
        return timing;
    }
    if (timing.warm) {
        timing.spread = rounded((milliseconds.back() - milliseconds.front()) / median, 4);
        timing.noise = rounded(error_of_median(milliseconds) / median, 5);
    }
    if (bytes_moved != 0) {
        require_possible(bytes_moved, median, facts);
        const double rate = static_cast<double>(bytes_moved) / median / 1e6;
        timing.gb_per_s = rounded(rate, rate < 1 ? 6 : 2);
        // Data that fits the cache does not measure the memory.
        if (facts.peak_gb_per_s && bytes_moved > 2 * facts.l2_cache.value_or(0)) {
            timing.share_of_peak = rounded(rate / static_cast<double>(*facts.peak_gb_per_s), 4);
        }
    }
    return timing;
}

} // namespace culimit
