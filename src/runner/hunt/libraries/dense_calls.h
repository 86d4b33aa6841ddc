// Calls whose operands have no gaps, and are large enough to reach a threshold as ordinary programs
// do.
#pragma once

#include "runner/hunt/libraries/call_drawer.h"

namespace culimit {

// Makes an operand of a small call thin, tall, wide or square, or a batch long. False where it has
// no size that may be made long.
bool make_dense(Call& call, const PlannedCall& small, CallDrawer& drawer);

// A routine may lay an operand out with gaps whatever its strides are.
bool is_dense(const Plan& plan);

// For a call with a stretched stride: those in which the same operand spans as much, with no gaps.
std::vector<Call> dense_twins(const Call& call, const Named<Scalar>& params, const Plan& plan);

} // namespace culimit
