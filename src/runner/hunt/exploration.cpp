#include "runner/hunt/exploration.h"

#include <cmath>

namespace culimit {
namespace {

constexpr double kAskSeconds = 5e-5;

u64 coverage_key(std::string_view identity, std::string_view aim) {
    return derive_salt(derive_salt(0, identity), aim);
}

} // namespace

bool Exploration::is_exhausted() const {
    constexpr u64 kMostFruitlessRounds = 100;
    return fruitless_rounds_ >= kMostFruitlessRounds;
}

void Exploration::adopt(const Result& result) {
    ++ordered_;
    // A failure may have been cut off before it was shrunk.
    if (result.verdict == Verdict::pass || result.verdict == Verdict::skip) {
        seen_.insert(coverage_key(identity_of(result), detail_text(result, kAimDetail)));
    }
}

double Exploration::preview_seconds() const {
    return kAskSeconds + target_.probe().set_up_seconds;
}

Order Exploration::order(Scale scale, u64 count) {
    // The recipes of a small corpus mostly descend from the first, and are too much alike.
    constexpr std::size_t kVariedCorpus = 128;
    Order made{dice_.below(kNoIndex), scale, count, {}, std::exchange(ordered_, ordered_ + count)};
    while (made.parents.size() < 2 * count + 6) {
        const bool is_fresh = corpus_.size() == 0 ||
                              (corpus_.size() < kVariedCorpus && dice_.chance(60)) ||
                              dice_.chance(12);
        made.parents.push_back(is_fresh ? nullptr : corpus_.rare_recipe(dice_));
    }
    spend(scale, static_cast<double>(count) * preview_seconds());
    return made;
}

Order Exploration::next_order() {
    // It grows from 4% to 25% as small candidates stop reaching new kernels.
    const double grid_share = 0.25 - 0.21 * std::min(1.0, 5 * share_of_full_yield());
    constexpr double kUsualGridSeconds = 0.01;
    if (target_.stretches() && grid_orders_out_ == 0 &&
        spent_s(Scale::past_grid) + kUsualGridSeconds < grid_share * spent_s(Scale::small)) {
        ++grid_orders_out_;
        return order(Scale::past_grid, 2);
    }
    // Rounds start short, so that every target soon has its turn, and the corpus soon has its say.
    constexpr double kRoundSeconds = 0.0125;
    const u64 full =
        std::min(target_.largest_round(), static_cast<u64>(kRoundSeconds / preview_seconds()));
    return order(Scale::small, std::max<u64>(1, std::clamp(previewed_ / 8, full / 16, full)));
}

Order Exploration::dense_order() {
    dense_turns_ += 1 / weight();
    return order(Scale::dense, 1);
}

double Exploration::reach() const {
    // A class of shapes, or a set of kernels, mostly runs the code of another.
    constexpr double kKernelsOfClass = 0.03;
    return static_cast<double>(corpus_.kernels()) +
           kKernelsOfClass * static_cast<double>(corpus_.size());
}

double Exploration::share_of_full_yield() const {
    constexpr double kFullYield = 400;
    return std::min(1.0, yield_ / kFullYield);
}

std::vector<Candidate> Exploration::select(Scale scale, std::vector<Candidate> previewed) {
    const double reached_before = reach();
    std::vector<Candidate> fresh;
    for (Candidate& candidate : previewed) {
        const Profile& profile = candidate.profile;
        if (scale == Scale::small && candidate.preview.refusal.empty()) {
            corpus_.offer(candidate, dice_);
        }
        if (profile.is_worth_running &&
            seen_.insert(coverage_key(profile.identity, profile.aim.text)).second) {
            fresh.push_back(std::move(candidate));
        }
    }
    if (scale != Scale::small) {
        // Drawing takes time too, and a target may have nothing to give at this scale.
        constexpr double kDrawingSeconds = 1e-3;
        spend(scale, kDrawingSeconds);
        grid_orders_out_ -= scale == Scale::past_grid ? 1 : 0;
        return fresh;
    }
    previewed_ += previewed.size();
    spend(scale, kAskSeconds);
    const double before_s = std::exchange(spent_at_last_round_s_, spent_s(scale));
    const double seconds = spent_s(scale) - before_s;
    constexpr double kMemorySeconds = 0.075;
    const double kept = std::exp(-seconds / kMemorySeconds);
    yield_ = kept * yield_ + (1 - kept) * (reach() - reached_before) / seconds;
    fruitless_rounds_ = fresh.empty() ? fruitless_rounds_ + 1 : 0;
    return fresh;
}

void Exploration::spend(Scale scale, double seconds) {
    spent_s_.at(static_cast<std::size_t>(scale)) += seconds;
    // One that has had no new case for some rounds gets less.
    weighted_s_ +=
        scale == Scale::dense ? 0 : seconds * static_cast<double>(1 + fruitless_rounds_) / weight();
}

} // namespace culimit
