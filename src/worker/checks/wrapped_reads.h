// An offset into an input that wraps gives wrong values at places that tell nothing, as in a gather
// or a transpose. The values themselves tell it.
#pragma once

#include "worker/checks/evidence.h"

namespace culimit {

// For an output of a user's code, adds `reads_wrap_at` to the details if each sample is what the
// right code would give on offsets that wrap.
void look_for_wrapped_reads(const Check& check, Checker& checker, Observation& seen);

} // namespace culimit
