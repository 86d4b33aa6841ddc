// The checks `compact` and `repeats`, which need no formula.
//
// The call is made three times. The compact call has tightly packed operands, and only the first
// period of any long axis. The control is slightly padded, and a few periods long. It must agree
// with the compact call before the call under test is held to that. A packed triangle would lie
// alike in all three, so there the first two are of the routine for a full matrix.
#pragma once

#include "probes/description/routine.h"

namespace culimit::routines {

// Adds the other two calls to the plan, and gives a content to each operand that has none.
void add_comparison(const Routine& routine, const Comparison& how, CallBuilder& tested);

// The same for Promise::same_bits, with one earlier call on the same real values and layout.
void add_earlier_call(const Routine& routine, CallBuilder& tested);

// For the two promises about NaN, which need no other call.
void add_nan_check(const Routine& routine, CallBuilder& tested);

// That part of the output `to` must be the same as that of the input `from`, in any layout of
// either.
ExactCheck copied_part(std::string_view from, std::string_view to, DefinedRule part);

} // namespace culimit::routines
