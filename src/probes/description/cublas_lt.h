// cublasLtMatmul, and the descriptors that it takes.
#pragma once

#include "probes/description/cublas.h"

namespace culimit::routines {

// D = alpha A B + beta C, with any scales and epilogue. It reads gemm_type_parameters().
Routine cublas_lt_matmul(const Operand& a, const Operand& b, const Operand& c, const Operand& d);

} // namespace culimit::routines
