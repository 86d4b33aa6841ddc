#include "worker/timing/sampler.h"

#include "support/clock.h"
#include "support/median.h"
#include "worker/timing/summary.h"

#include <cmath>

namespace culimit {
namespace {

constexpr std::size_t kUsualSamples = 5;
constexpr std::size_t kSamplesOfSlowWork = 3;
constexpr double kSlowWorkMs = 100;
constexpr double kSlowestRepeatedMs = 1000;
constexpr double kWantedNoise = 0.005;
constexpr double kEventResolutionMs = 0.0005;

// A card at its power limit moves its clock by 10% from one run to the next. It goes by its power
// over some 40 ms, so it stays at one clock if the work comes in shorter bursts, with rests
// between.
constexpr double kBurstMs = 4;
constexpr double kLeastRestMs = 0.05;
constexpr double kLongestRestMs = 50;
// So that a clock which earlier work has lowered is back for most of the samples.
constexpr double kSettlingMs = 100;
constexpr double kRunsToSettle = 1000;

// An event between two launches costs a few microseconds, so short ones are timed in groups.
constexpr double kShortestSampleMs = 0.2;
constexpr double kLargestGroup = 16;

double milliseconds_since(double start_s) {
    return (running_seconds() - start_s) * 1000;
}

class Sampler {
public:
    Sampler(Device& device, const RepeatedWork& work)
        : device_(device), work_(work), start_s_(running_seconds()) {}

    std::vector<double> sample(double budget_ms) {
        if (work_.needs_rests || work_.needs_warming) {
            take(1, 1);
            if (samples_.front() > kSlowestRepeatedMs) {
                return samples_;
            }
            samples_.clear();
            start_s_ = running_seconds();
        }
        const std::size_t fewest = run_ms_ > kSlowWorkMs ? kSamplesOfSlowWork : kUsualSamples;
        const double settling_ms =
            work_.needs_settling ? std::min(kSettlingMs, kRunsToSettle * run_ms_) : 0;
        while (samples_.size() < fewest ||
               (milliseconds_since(start_s_) < budget_ms &&
                (milliseconds_since(start_s_) < settling_ms || !is_noise_known()))) {
            take_burst();
        }
        return samples_;
    }

private:
    bool is_noise_known() const {
        return samples_.size() >= kMostIndependentSamples ||
               error_of_median(samples_) <= std::max(kWantedNoise * run_ms_, work_.least_error_ms);
    }

    void take_burst() {
        if (!work_.needs_rests || work_.restore) {
            take(work_.restore ? 1 : kUsualSamples, 1);
            return;
        }
        const double group =
            std::clamp(std::floor(kShortestSampleMs / run_ms_), 1.0, kLargestGroup);
        take(static_cast<std::size_t>(
                 std::clamp<double>(kBurstMs / (group * run_ms_), 1, kUsualSamples)),
             static_cast<std::size_t>(group));
    }

    void take(std::size_t samples, std::size_t group) {
        if (work_.restore) {
            work_.restore();
        }
        const auto runs = static_cast<double>(samples * group);
        if (work_.needs_rests) {
            // The whole burst is queued meanwhile, so the host's speed does not count.
            rest(kLeastRestMs + runs * std::max(run_ms_, work_.restore ? 0 : 2 * queueing_ms_));
        }
        if (work_.runs_on_host) {
            device_.synchronize();
        }
        double queueing_ms = 0;
        const auto run_group = [&] {
            const double start_s = running_seconds();
            for (std::size_t turn = 0; turn < group; ++turn) {
                work_.run();
            }
            queueing_ms += milliseconds_since(start_s);
        };
        for (const double taken : device_.time(run_group, samples)) {
            samples_.push_back(taken / static_cast<double>(group));
        }
        queueing_ms_ = queueing_ms / runs;
        run_ms_ = std::max(upper_median(samples_), kEventResolutionMs);
    }

    void rest(double milliseconds) {
        if (device_.ordinal()) {
            launch_on(device_, {"rest", linear_launch(1, 1)},
                      static_cast<u64>(std::min(milliseconds, kLongestRestMs) * 1e6));
        }
    }

    Device& device_;
    const RepeatedWork& work_;
    double start_s_;
    std::vector<double> samples_;
    // Of one run, as far as they are known.
    double run_ms_ = 0;
    double queueing_ms_ = 0;
};

} // namespace

std::vector<double> sample_times(Device& device, const RepeatedWork& work, double budget_ms) {
    return Sampler(device, work).sample(budget_ms);
}

} // namespace culimit
