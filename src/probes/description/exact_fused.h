// The check of gemm: whole numbers where they serve, and otherwise the values of fused.cuh.
#pragma once

#include "probes/description/exact.h"

namespace culimit::routines {

// `out` is "C", or "D" where C lies apart. `scalar_type` is that of alpha and beta.
ExactCheck gemm_check(std::string_view out, const TypeRule& scalar_type);

// Whether a NaN in a factor must reach the result, and would spoil no other output.
bool gemm_passes_nan(const ProbeInput& input);

} // namespace culimit::routines
