#include "output/compare/time_changes.h"

#include "model/plan/timing_budget.h"

#include <cmath>

namespace culimit {
namespace {

constexpr double kErrorsToBeSure = 3;
// Launches repeat better within a run than between runs.
constexpr double kLeastRegression = 0.03;
constexpr double kNoiseOfBestPlace = 0.02;
constexpr double kLeastShownChange = 0.05;
// A call was not repeated if it took longer than this, with whatever it had to load.
constexpr double kLongestLoadingMs = TimingBudget{}.longest_call_ms;

std::string time_text(const TimeDigest& time) {
    return human_seconds(time.median_ms / 1000) +
           (time.throttled.empty() ? "" : ", throttled by " + time.throttled);
}

// Empty where the two times mean the same.
std::string_view obstacle_between(const CaseDigest& before, const CaseDigest& after) {
    if (!before.time || !after.time || before.time->median_ms <= 0) {
        return "it was not timed in both runs";
    }
    if (before.params_hash != after.params_hash) {
        return "its sizes differ";
    }
    // Loading was quick before. It does vary, so the call must be long enough to outweigh it.
    const bool is_far_slower =
        before.time->median_ms >= kLongestLoadingMs / 4 &&
        after.time->median_ms > 2 * (before.time->median_ms + kLongestLoadingMs);
    if (!before.time->is_warm || (!after.time->is_warm && !is_far_slower)) {
        return "only its first launch was timed, which may include loading";
    }
    return after.time->is_warm && before.time->has_random_factors != after.time->has_random_factors
               ? "only one of the runs timed it on random values; make the older run again"
               : "";
}

// A card near its power limit reports throttling now and then, mostly at no cost in time.
bool was_slowed_by_throttling(const TimeDigest& time, const TimeDigest& other) {
    return time.is_held_back_unlike(other) &&
           time.median_ms > other.median_ms * (1 + kLeastRegression);
}

void add_to(TimeDigest& total, const TimeDigest& time, double weight) {
    total.median_ms += weight * time.median_ms;
    total.error_ms = std::hypot(total.error_ms, weight * time.error_ms);
}

} // namespace

void TimeJudge::hold_against(const std::string& id, const RunDigest& earlier,
                             const RunDigest& later) {
    const CaseDigest& before = earlier.cases.at(id);
    const CaseDigest& after = later.cases.at(id);
    const Change change{ChangeKind::timing, id, later.label,
                        before.time ? time_text(*before.time) : "",
                        after.time ? time_text(*after.time) : ""};
    const std::string_view obstacle = earlier.model != later.model
                                          ? "the devices are of different models"
                                          : obstacle_between(before, after);
    if (!obstacle.empty()) {
        leave_unjudged(change, obstacle);
        return;
    }
    const TimeDigest& was = before.time.value();
    const TimeDigest& is = after.time.value();
    judge(change, was, is);
    if (is.is_warm && !was_slowed_by_throttling(is, was) && !was_slowed_by_throttling(was, is)) {
        Total& total = totals_[later.label];
        const double weight = after.weight.value_or(1);
        add_to(total.before, was, weight);
        add_to(total.after, is, weight);
        total.shares.push_back({id, weight, was.median_ms, is.median_ms});
        total.weighted = after.weight ? &later : total.weighted;
    }
}

void TimeJudge::add_weights(TotalTime& sum, Total total) {
    constexpr std::size_t kMostNamed = 3;
    double calls = 0;
    double all_calls = 0;
    for (const TimeShare& share : total.shares) {
        calls += share.weight;
    }
    for (const auto& [id, one] : total.weighted->cases) {
        all_calls += one.weight.value_or(1);
    }
    sum.calls = calls;
    sum.calls_left_out = all_calls - calls;
    sum.noise_ms = kErrorsToBeSure * std::hypot(total.before.error_ms, total.after.error_ms);
    const double sign = sum.after_ms < sum.before_ms ? -1 : 1;
    const auto effect = [&](const TimeShare& share) { return sign * share.change_ms(); };
    std::erase_if(total.shares, [&](const TimeShare& share) { return effect(share) <= 0; });
    std::ranges::stable_sort(total.shares, std::greater{}, effect);
    total.shares.resize(std::min(total.shares.size(), kMostNamed));
    sum.largest_changes = std::move(total.shares);
}

void TimeJudge::judge_totals() {
    for (const auto& [label, total] : totals_) {
        const std::size_t cases = total.shares.size();
        if (cases > 1 || total.weighted != nullptr) {
            const std::string of = " for " + counted(cases, "case");
            judge({ChangeKind::timing, std::string(kTotalTime), label, time_text(total.before) + of,
                   time_text(total.after)},
                  total.before, total.after);
            set_.totals.push_back({label, cases, total.before.median_ms, total.after.median_ms});
        }
        if (total.weighted != nullptr) {
            add_weights(set_.totals.back(), total);
        }
    }
}

void TimeJudge::judge(Change change, const TimeDigest& before, const TimeDigest& after) {
    const double share = after.median_ms / before.median_ms - 1;
    const double margin =
        kErrorsToBeSure * std::hypot(before.error_ms, after.error_ms) / before.median_ms;
    change.after += formatted(" ({:+.0f}%)", 100 * share);
    if (const std::optional<double> allowed = options_.max_slowdown) {
        const double limit = std::max(*allowed, kLeastRegression);
        // Clocks that were held down in only one of the two say nothing of the software.
        if (share > limit && after.is_held_back_unlike(before)) {
            leave_unjudged(std::move(change), "only the slower run was throttled in that way");
            return;
        }
        // The pages that a process is given can make most places slower, but seldom the best.
        if (share > limit && before.best_place_ms && after.best_place_ms &&
            *after.best_place_ms < *before.best_place_ms * (1 + limit + kNoiseOfBestPlace)) {
            leave_unjudged(std::move(change), "it is slower with its operands in some places only");
            return;
        }
        if (share > std::max(limit, margin)) {
            change.kind = ChangeKind::regression;
        } else if (share > limit || share + margin > limit + std::max(limit, kLeastShownChange)) {
            leave_unjudged(std::move(change),
                           formatted("its noise could hide a change of {:.0f}%", 100 * margin));
            return;
        }
        ++(change.id == kTotalTime ? set_.judged_totals : set_.judged_times);
    }
    if (change.kind == ChangeKind::regression ||
        std::abs(share) > std::max(margin, kLeastShownChange)) {
        set_.changes.push_back(std::move(change));
    }
}

void TimeJudge::leave_unjudged(Change change, std::string_view why) {
    if (options_.max_slowdown) {
        change.kind = ChangeKind::time_not_judged;
        change.why = why;
        set_.changes.push_back(std::move(change));
    }
}

} // namespace culimit
