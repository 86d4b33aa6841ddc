// cuFFT's transforms, and the plans that they take.
#pragma once

#include "probes/description/exact.h"

namespace culimit::routines {

// cufftExecC2C or cufftExecZ2Z. It gets the parameter "type", which is that of a number's parts.
Routine cufft_complex();

ElementType complex_type(const ProbeInput& input);

inline constexpr Constant kForward{"CUFFT_FORWARD", -1};

// For a batch of one-dimensional transforms, from one vector into another.
Argument fft_plan(const Operand& in, const Operand& out);

} // namespace culimit::routines
