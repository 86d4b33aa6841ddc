// The parameter "promise", which says what a case holds its routine to.
#pragma once

#include "probes/description/routine.h"

namespace culimit::routines {

// It offers what any of these promises.
Parameter promise_parameter(const std::vector<Routine>& members);

// Throws ValueError where that is not promised for this call.
Promise promise_of(const Routine& routine, const ProbeInput& input);

} // namespace culimit::routines
