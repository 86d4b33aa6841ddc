// What all of cuBLASLt's descriptors share, and the layouts of its matrices.
#pragma once

#include "probes/description/cublas.h"

namespace culimit::routines {

// `kind` is such as "MatrixLayout".
void set_attribute(CallBuilder& call, std::string_view kind, const CallArgument& object,
                   Constant attribute, SlotValue value);

// That of an operand. It is made when it is first asked for.
SlotValue layout_of(CallBuilder& call, std::string_view name);

} // namespace culimit::routines
