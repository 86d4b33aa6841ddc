#include "worker/timing/plan_timer.h"

#include "support/clock.h"
#include "support/median.h"
#include "support/overloaded.h"
#include "support/rounding.h"
#include "worker/timing/sampler.h"
#include "worker/timing/summary.h"

#include <cmath>
#include <numeric>

namespace culimit {
namespace {

constexpr double kLongestRepeatedKernelMs = 200;
// A suite has hundreds of copies that take longer.
constexpr double kLongestRepeatedCopyMs = 20;
// Taken for work that is too slow to be timed more than once.
constexpr double kNoiseOfOneRun = 0.02;
constexpr double kNoiseOfPowerLimit = 0.04;
// Both come from where the buffers happen to lie, which repeats in one place do not show.
constexpr double kNoiseOfHostCopy = 0.25;
constexpr double kNoiseOfOnePlace = 0.04;

bool is_factor(const Source& source) {
    return std::visit(Overloaded{[](const Content<Factor>& /*factor*/) { return true; },
                                 [](const Content<Balanced>& content) {
                                     return content.values.part != ProductPart::result;
                                 },
                                 [](const Content<SparseBalanced>& content) {
                                     return content.values.part != ProductPart::result;
                                 },
                                 [](const Content<Fused>& content) {
                                     return content.values.part <= FusedPart::right;
                                 },
                                 [](const auto& /*other*/) { return false; }},
                      source);
}

// The factors of an exact product are small whole numbers, on which a GPU is faster than on real
// data.
std::vector<Fill> random_factors_for(const Plan& plan) {
    constexpr double kLargestWhole = 127;
    const AxisPeriods never{divider(kLargestSize), divider(kLargestSize), divider(kLargestSize)};
    std::vector<Fill> fills;
    for (const Fill* const fill : plan.all<Fill>()) {
        if (is_factor(fill->source)) {
            const Buffer& buffer = plan.buffers[fill->buffer];
            const Seeded values{is_floating(buffer.type) ? SeededKind::normal : SeededKind::whole,
                                kLargestWhole, fills.size(), never};
            fills.push_back(
                {fill->buffer, fill->count,
                 Content<Seeded>{*view_of(fill->source), traits_of(buffer.type).encoding,
                                 buffer.canary, false, values}});
        }
    }
    return fills.size() > 1 ? fills : std::vector<Fill>{};
}

// Then its speed depends on which lines of the cache its pages share.
bool nearly_fills_cache(const Plan& plan, const DeviceFacts& facts) {
    const u64 bytes = footprint_of(plan).device;
    return facts.l2_cache && bytes > *facts.l2_cache / 8 && bytes < *facts.l2_cache / 2 * 5;
}

bool is_copied_by_host(const Plan& plan) {
    const Footprint footprint = footprint_of(plan);
    return !plan.all<Copy>().empty() &&
           (footprint.host == footprint.total ||
            std::ranges::count(plan.buffers, MemorySpace::pageable, &Buffer::space) != 0);
}

RepeatedWork manner_of_repeating(const Plan& plan, const DeviceFacts& facts) {
    constexpr u64 kLargestTinyCase = 4 * kMiB;
    constexpr double kLeastBudgetForRestsMs = 2;
    const Footprint footprint = footprint_of(plan);
    const bool calls_library = plan.call_under_test() != nullptr;
    RepeatedWork work{.needs_rests = plan.call() != nullptr ||
                                     (calls_library && plan.timing.ms >= kLeastBudgetForRestsMs),
                      // The check may have taken managed pages to the host.
                      .needs_warming = footprint.managed != 0,
                      .runs_on_host = plan.call() != nullptr && !plan.call()->is_kernel()};
    work.needs_settling =
        work.needs_rests && facts.kind == DeviceKind::cuda && footprint.total > kLargestTinyCase;
    // The more the host takes part, the more a time differs from one process to the next.
    constexpr double kOfPythonMs = 0.08;
    constexpr double kOfHostCodeMs = 0.015;
    constexpr double kOfLoneLaunchMs = 0.0012;
    constexpr double kOfQueuedGroupMs = 0.0001;
    work.least_error_ms =
        plan.call() != nullptr && plan.call()->kind == CodeKind::python ? kOfPythonMs
        : work.runs_on_host || (calls_library && !work.needs_rests)     ? kOfHostCodeMs
        : calls_library                                                 ? kOfQueuedGroupMs
                                                                        : kOfLoneLaunchMs;
    return work;
}

void raise_noise(Timing& timing, double least) {
    timing.noise = std::max(timing.noise.value_or(0), rounded(least, 5));
}

} // namespace

Timing PlanTimer::time() {
    const double longest_ms = state_.plan.call() != nullptr || state_.plan.is_routine()
                                  ? state_.plan.timing.longest_call_ms
                              : state_.plan.all<Copy>().empty() ? kLongestRepeatedKernelMs
                                                                : kLongestRepeatedCopyMs;
    // An operand in a ring has been poisoned again, and a repeat would write in the ring. A solver
    // has overwritten its input.
    if (timed_.first_ms <= longest_ms &&
        !(state_.plan.is_routine() && state_.plan.routine().is_compared()) &&
        std::ranges::none_of(state_.plan.buffers, &Buffer::ring_bytes)) {
        try {
            return time_warm();
        } catch (const DeviceError& error) {
            // A user's function has not promised that it can be called again and again.
            if (state_.plan.call() == nullptr || error.kind == DeviceError::Kind::fault) {
                throw;
            }
            state_.device.synchronize();
        }
    }
    return summarize({timed_.first_ms});
}

Timing PlanTimer::summarize(std::vector<double> milliseconds) const {
    DeviceFacts facts = state_.device.facts();
    if (!state_.plan.all<Copy>().empty() && footprint_of(state_.plan).device == 0) {
        // The card's memory takes no part.
        facts.peak_gb_per_s.reset();
    }
    return summarize_timing(std::move(milliseconds), timed_.bytes_moved, facts);
}

Timing PlanTimer::time_warm() {
    state_.in_subject = true;
    const std::string activity = formatted("repeating {} for timing", timed_.name);
    RepeatedWork work = manner_of_repeating(state_.plan, state_.device.facts());
    work.run = timed_.work;
    if (state_.plan.call() != nullptr) {
        work.restore = [&, is_first = true]() mutable {
            users_code_.restore(std::exchange(is_first, false));
            state_.begin(activity, Site::device);
        };
    }
    const std::vector<Fill> factors = random_factors_for(state_.plan);
    const auto sample = [&](double budget_ms) {
        for (const Fill& fill : factors) {
            state_.fill(fill);
        }
        state_.begin(activity, Site::device);
        return sample_times(state_.device, work, budget_ms);
    };
    Timing timing = !factors.empty() && work.needs_rests &&
                            nearly_fills_cache(state_.plan, state_.device.facts())
                        ? time_in_many_places([&] { return sample(0); })
                        : summarize(sample(state_.plan.timing.ms));
    raise_noise(timing, timing.warm ? 0 : kNoiseOfOneRun);
    raise_noise(timing, timing.median_ms > 0 ? work.least_error_ms / timing.median_ms : 0);
    raise_noise(timing, is_copied_by_host(state_.plan) ? kNoiseOfHostCopy : 0);
    raise_noise(timing, !factors.empty() && !work.needs_rests ? kNoiseOfPowerLimit : 0);
    timing.warm = true;
    timing.random_factors = factors.empty() ? std::nullopt : std::optional(true);
    return timing;
}

bool PlanTimer::move_buffers(std::vector<Allocation>& earlier) {
    if (!state_.buffers.move(earlier)) {
        return false;
    }
    for (const Fill* const fill : state_.plan.all<Fill>()) {
        state_.fill(*fill);
    }
    return true;
}

Timing PlanTimer::time_in_many_places(const std::function<std::vector<double>()>& sample) {
    constexpr u64 kMostBytes = 2 * kGiB;
    const double start_s = running_seconds();
    const u64 most_places =
        std::min<u64>(state_.plan.guard == Guard::net ? 1 : kMostIndependentSamples,
                      std::min(state_.plan.memory_limit.value_or(kMostBytes), kMostBytes) /
                          footprint_of(state_.plan).total);
    // They are kept, so that the next are other pages.
    std::vector<Allocation> earlier;
    std::vector<double> all;
    std::vector<double> medians;
    do {
        const std::vector<double> here = sample();
        all.insert(all.end(), here.begin(), here.end());
        medians.push_back(upper_median(here));
    } while (medians.size() < most_places &&
             (running_seconds() - start_s) * 1000 < state_.plan.timing.ms && move_buffers(earlier));
    state_.device.synchronize();
    const auto places = static_cast<double>(medians.size());
    Timing timing = summarize(std::move(all));
    timing.places = medians.size();
    // The places fall into a few groups, between which a median would jump.
    std::ranges::sort(medians);
    const auto trimmed = std::ssize(medians) / 8;
    timing.median_ms =
        rounded(std::accumulate(medians.begin() + trimmed, medians.end() - trimmed, 0.0) /
                    (places - 2 * static_cast<double>(trimmed)),
                6);
    raise_noise(timing, medians.size() < kMostIndependentSamples / 4
                            ? kNoiseOfOnePlace / std::sqrt(places)
                            : error_of_median(medians) / timing.median_ms);
    return timing;
}

} // namespace culimit
