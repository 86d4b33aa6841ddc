#include "probes/description/cublas.h"

namespace culimit::routines {

Probe gemv() {
    return cublas("gemv", blas_types())
        .arguments(operation("trans", "Whether A is transposed, so that sums run over its rows."),
                   size("m", "Rows of A."), size("n", "Columns of A."), alpha(),
                   input("A").matrix("m", "n").leading("lda"),
                   input("x").vector(if_flag("trans", "m", "n")).increment("incx"), beta(),
                   in_out("y").vector(if_flag("trans", "n", "m")).increment("incy"))
        .exact(product("alpha", transposed("A", "trans"), "x", "beta", "y"))
        .probe("gemv", "y = alpha op(A) x + beta y by cuBLAS, with every element checked exactly.");
}

} // namespace culimit::routines
