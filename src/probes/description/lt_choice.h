// How a call of cublasLtMatmul gets its algorithm: from the heuristic, or pinned.
#pragma once

#include "probes/description/cublas.h"

namespace culimit::routines {

// A, B, C and D.
using MatrixNames = std::array<std::string_view, 4>;

// It follows the handle and the operation, and adds "lt_rank", "lt_algorithm" and "lt_config".
Argument chosen_algorithm(const MatrixNames& matrices);

// No argument. It adds "recorded", for a call of cuBLAS or of cuBLASLt.
Argument recorded_algorithm();

} // namespace culimit::routines
