// Draws, varies and stretches the calls of any routine, by the roles of its parameters.
#pragma once

#include "runner/hunt/libraries/call.h"
#include "support/dice.h"

namespace culimit {

class CallDrawer : public Dice {
public:
    CallDrawer(const Probe& routine, const DeviceFacts& facts, u64 seed)
        : Dice(seed), routine_(routine), facts_(facts) {}

    // These may give a call that is not legal.
    Call draw();
    // With short sizes, and little else set.
    Call draw_plain();
    Call vary(Call call);
    // Puts sizes just off a whole number of tiles, and pads the strides so that they stay aligned.
    Call leave_remainders(Call call);
    // Whether it takes about a millisecond or less.
    bool is_small(const PlannedCall& planned) const;

    // Each gives false where the call has nothing to stretch. `plan` is that of the call.
    bool stretch_stride(Call& call, const Plan& plan);
    // This also makes the other sizes small.
    bool stretch_past_grid(Call& call, const Plan& plan);
    Threshold draw_span_threshold();

private:
    i64 by_magnitude(u64 largest_power);
    i64 draw_size(const Parameter& parameter);
    Pick draw_stride(const Parameter& parameter);
    Call draw_in(const NarrowForm& form);
    Pick draw_pick(const Parameter& parameter);
    std::size_t shorten_others(Call& call, const std::vector<std::size_t>& candidates,
                               i64 longest_other);
    std::vector<std::size_t> positions_of(ParameterRole role) const;

    const Probe& routine_;
    const DeviceFacts& facts_;
    // In elements. The fastest kernels need every size, stride and pointer aligned at once.
    i64 alignment_ = 1;
};

} // namespace culimit
