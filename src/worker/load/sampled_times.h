// The times of a load's repeated unit of work, in bounded memory.
#pragma once

#include "worker/timing/summary.h"

#include <vector>

namespace culimit {

class SampledTimes {
public:
    void add(double milliseconds) {
        if (count_++ % every_ == 0) {
            kept_.push_back(milliseconds);
        }
        if (kept_.size() == kMostKept) {
            for (std::size_t at = 0; at < kMostKept / 2; ++at) {
                kept_[at] = kept_[2 * at];
            }
            kept_.resize(kMostKept / 2);
            every_ *= 2;
        }
    }

    // Evenly spread over the load.
    const std::vector<double>& milliseconds() const { return kept_; }

    // Throws CheckerFailed.
    std::optional<Timing> summary(u64 bytes_moved, const DeviceFacts& facts) const {
        return kept_.empty() ? std::nullopt
                             : std::optional(summarize_timing(kept_, bytes_moved, facts));
    }

private:
    static constexpr std::size_t kMostKept = 4096;

    std::vector<double> kept_;
    u64 count_ = 0;
    u64 every_ = 1;
};

} // namespace culimit
