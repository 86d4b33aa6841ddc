#include "runner/hunt/workload/workload_target.h"

#include "model/data/patterns.h"
#include "runner/hunt/libraries/routine_target.h"
#include "runner/hunt/workload/resized_call.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace culimit {
namespace {

constexpr u64 kWidestFactor = 4;

// All numbers below a count, once each. A step goes the golden share of the way round, so any part
// of the tour is spread over all sizes and remainders.
class Tour {
public:
    Tour(u64 count, u64 start)
        : count_(count), start_(start),
          stride_(static_cast<u64>(static_cast<double>(count) / std::numbers::phi)) {
        while (count_ != 0 && std::gcd(stride_, count_) != 1) {
            ++stride_;
        }
    }

    std::optional<u64> at(u64 step) const {
        return step < count_
                   ? std::optional(static_cast<u64>((start_ + u128{step} * stride_) % count_))
                   : std::nullopt;
    }

private:
    u64 count_;
    u64 start_;
    u64 stride_;
};

// The sizes of one dimension, from 1 to four times the recorded one, which comes first. Every third
// is beside a multiple of 64, where a kernel's last tile is nearly empty or nearly full.
class SizeWalk {
public:
    SizeWalk(Dimension walked, u64 salt)
        : dimension(std::move(walked)), recorded_(static_cast<u64>(dimension.recorded())),
          largest_(checked_multiply(kWidestFactor, recorded_)), all_(largest_, salt),
          edges_((largest_ - 1) / kTile * 2, salt) {}

    // None where it has had that size, or all of them.
    std::optional<i64> size_at(u64 step) const {
        if (step-- == 0) {
            return dimension.recorded();
        }
        const bool is_for_edge = step % 3 == 2;
        const std::optional<u64> place =
            is_for_edge ? edges_.at(step / 3) : all_.at(step - step / 3);
        if (!place) {
            return std::nullopt;
        }
        const u64 size = is_for_edge ? (*place / 2 + 1) * kTile - 1 + *place % 2 * 2 : *place + 1;
        return size != recorded_ && is_edge(size) == is_for_edge
                   ? std::optional(static_cast<i64>(size))
                   : std::nullopt;
    }

    Dimension dimension;
    // In one cycle of the schedule.
    u64 turns = 1;

private:
    static constexpr u64 kTile = 64;

    bool is_edge(u64 size) const {
        const u64 multiple = (size + 1) / kTile * kTile;
        return multiple != 0 && multiple < largest_ &&
               (size + 1 == multiple || size == multiple + 1);
    }

    u64 recorded_;
    u64 largest_;
    Tour all_;
    Tour edges_;
};

class WorkloadTarget final : public Target {
public:
    WorkloadTarget(const std::vector<Case>& calls, u64 seed)
        : routine_(routine_target(*calls.front().spec->probe)) {
        std::vector<double> costs;
        for (const Case& one : calls) {
            const auto call = std::make_shared<const Case>(one);
            for (const std::string_view name : {"m", "n", "k", "batch"}) {
                if (name != "batch" || number_named(one.job.params, name) > 1) {
                    walks_.emplace_back(Dimension{call, name},
                                        derive_salt(derive_salt(seed, name), one.id));
                    costs.push_back(cost_of_product(one.job.params, one.bytes).seconds);
                }
            }
        }
        share_time(costs);
    }

    std::string_view kind() const override { return routine_->kind(); }
    const Probe& probe() const override { return routine_->probe(); }
    std::string obstacle(const SkipRules& rules) const override {
        return routine_->obstacle(rules);
    }
    bool stretches() const override { return false; }
    u64 largest_round() const override { return 12; }
    std::string_view why_exhausted() const override { return "it has tried every size"; }

    std::vector<Candidate> draw(const Order& order, const DeviceFacts& facts) const override {
        std::vector<Candidate> drawn;
        for (u64 at = order.first; at < order.first + order.count; ++at) {
            const auto [walk, turn] = schedule_[at % schedule_.size()];
            const SizeWalk& own = walks_[walk];
            const std::optional<i64> size = own.size_at(at / schedule_.size() * own.turns + turn);
            if (std::optional<Candidate> one =
                    size ? ResizedCall(own.dimension, *size).make(facts) : std::nullopt) {
                drawn.push_back(std::move(*one));
            }
        }
        return drawn;
    }

private:
    // A walk, and which of its turns in the cycle that is.
    using WalkTurn = std::pair<std::size_t, u64>;

    // A dimension of a cheap call gets more turns, so that each gets about as much time.
    void share_time(const std::vector<double>& costs) {
        constexpr double kMostTurns = 64;
        const double dearest = std::ranges::max(costs);
        std::vector<std::pair<double, WalkTurn>> timed;
        for (std::size_t at = 0; at < walks_.size(); ++at) {
            const double turns = std::round(std::min(kMostTurns, dearest / costs[at]));
            walks_[at].turns = static_cast<u64>(turns);
            // The dear ones are spread over the cycle.
            const double start = std::fmod(static_cast<double>(at) / std::numbers::phi, 1);
            for (u64 turn = 0; turn < walks_[at].turns; ++turn) {
                timed.push_back({(start + static_cast<double>(turn)) / turns, {at, turn}});
            }
        }
        std::ranges::sort(timed);
        std::ranges::transform(timed, std::back_inserter(schedule_),
                               [](const auto& one) { return one.second; });
    }

    std::unique_ptr<const Target> routine_;
    std::vector<SizeWalk> walks_;
    std::vector<WalkTurn> schedule_;
};

} // namespace

void require_workload(const std::vector<Scenario>& scenarios) {
    for (const Scenario& scenario : scenarios) {
        for (const auto& spec : scenario.cases) {
            if (spec->probe->name != "gemm" || spec->search || spec->inject) {
                spec->place.fail(
                    "a hunt searches only around cases of gemm, with no 'search' or 'inject'");
            }
        }
    }
}

Targets workload_targets(const std::vector<Case>& calls, u64 seed) {
    Targets targets;
    targets.push_back(std::make_unique<WorkloadTarget>(calls, seed));
    return targets;
}

} // namespace culimit
