// cublasLtMatmul with its scales, scalars and epilogue, as the manual defines them.
#pragma once

#include "product.h"

#include <map>

namespace fake {

// Each object of cuBLASLt is a table of attributes, by cublasLt.h's numbers.
using Attributes = std::map<int, long>;

struct Matmul {
    Attributes& operation;
    Type scalar_type;
    Sizes sizes;
    const void* alpha;
    const void* beta;
    Matrix a;
    Matrix b;
    Matrix c;
    Matrix d;
    int rank;
};

// Returns a cuBLAS status.
int matmul(const Matmul& call);

} // namespace fake
