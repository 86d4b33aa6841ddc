// cublasLtMatmul, and the descriptors that it takes.
#pragma once

#include "probes/description/cublas.h"

namespace culimit::routines {

// D = alpha A B + beta C, by an algorithm that the heuristic offers. It gets the parameters
// "workspace", "lt_rank" and "lt_algorithm", and reads "compute_type".
Routine cublas_lt_matmul(const Operand& a, const Operand& b, const Operand& c, const Operand& d,
                         const TypeRule& sum_type);

} // namespace culimit::routines
