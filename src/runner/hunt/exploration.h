// How far the hunt of one target has got: what it has reached, and what it has cost.
#pragma once

#include "runner/hunt/corpus.h"
#include "runner/hunt/target.h"

namespace culimit {

class Exploration {
public:
    Exploration(const Target& target, u64 seed)
        : target_(target), dice_(derive_salt(seed, target.probe().name)) {}

    const Target& target() const { return target_; }
    // Small candidates, or now and then some that pass the limit of a grid.
    Order next_order();
    Order dense_order();
    // Of those that were drawn for an order and previewed, the ones whose code and aim have not
    // been seen together.
    std::vector<Candidate> select(Scale scale, std::vector<Candidate> previewed);
    // A case of the hunt that is being resumed.
    void adopt(const Result& result);

    // Counts the time that some work is estimated to take.
    void spend(Scale scale, double seconds);
    double spent_s() const { return spent_s_[0] + spent_s_[1] + spent_s_[2]; }
    double spent_on_dense_s() const { return spent_s(Scale::dense); }
    // The target with the least of these goes next. They grow slowly while new kernels turn up.
    double time_taken() const { return weighted_s_; }
    double dense_turns() const { return dense_turns_; }
    bool is_exhausted() const;
    // Gives how many it has had.
    u64 count_error() { return ++errors_; }

private:
    Order order(Scale scale, u64 count);
    double spent_s(Scale scale) const { return spent_s_.at(static_cast<std::size_t>(scale)); }
    double preview_seconds() const;
    // In kernels.
    double reach() const;
    // At full yield, a target gets 16 times the turns of one that reaches no new kernels.
    double weight() const { return 1 + 15 * share_of_full_yield(); }
    double share_of_full_yield() const;

    const Target& target_;
    Dice dice_;
    Corpus corpus_;
    std::unordered_set<u64> seen_;
    std::array<double, 3> spent_s_{};
    double weighted_s_ = 0;
    double dense_turns_ = 0;
    // New kernels a second, of late.
    double yield_ = 200;
    double spent_at_last_round_s_ = 0;
    u64 ordered_ = 0;
    u64 previewed_ = 0;
    u64 grid_orders_out_ = 0;
    u64 errors_ = 0;
    u64 fruitless_rounds_ = 0;
};

} // namespace culimit
