#include "probes/description/cusparse.h"

namespace culimit::routines {

Probe spmm() {
    return cusparse("SpMM", {"f32", "f64"})
        .parameters({size_parameter("m", "Rows of A and C."),
                     size_parameter("n", "Columns of B and C."),
                     size_parameter("k", "Columns of A.")})
        .arguments(kNotTransposed, kNotTransposed, scalar("alpha", 1), csr_matrix("m", "k"),
                   dense_matrix(input("B").matrix("k", "n").ordered_by("order").leading("ldb")),
                   scalar("beta", 0),
                   dense_matrix(output("C").matrix("m", "n").ordered_by("order").leading("ldc")),
                   data_type(type_in("type")), Constant{"CUSPARSE_SPMM_ALG_DEFAULT", 0},
                   queried_workspace())
        .parameters({order_parameter("Storage order of B and C.")})
        .exact(sparse_product("B", "C"))
        .probe("spmm", "C = A B for a sparse A in CSR form by cusparseSpMM, with every element "
                       "checked exactly.");
}

} // namespace culimit::routines
