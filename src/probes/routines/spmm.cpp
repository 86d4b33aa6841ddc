#include "probes/description/cusparse.h"

namespace culimit::routines {
namespace {

Argument spmm_algorithm() {
    static constexpr auto kAlgorithms = std::to_array<Constant>({{"CUSPARSE_SPMM_ALG_DEFAULT", 0},
                                                                 {"CUSPARSE_SPMM_CSR_ALG1", 4},
                                                                 {"CUSPARSE_SPMM_CSR_ALG2", 6}});
    return {
        [](CallBuilder& call) { call.pass(kAlgorithms.at(call.input.size("csr_algorithm"))); },
        {as_role(ParameterRole::rank,
                 number_parameter("csr_algorithm", "0",
                                  "1 or 2 for CUSPARSE_SPMM_CSR_ALG1 or ALG2; 0 for the default.",
                                  0, kAlgorithms.size() - 1))}};
}

} // namespace

Probe spmm() {
    const Operand b =
        input("B").matrix("k", "n").transposed_by("trans_b").ordered_by("order").leading("ldb");
    const Operand c = in_out("C").matrix("m", "n").ordered_by("order").leading("ldc");
    return cusparse("SpMM", blas_types())
        .parameters({size_parameter("m", "Rows of A and C."),
                     size_parameter("n", "Columns of B and C."),
                     size_parameter("k", "Columns of A.")})
        .arguments(kNotTransposed, sparse_operation("trans_b", "Whether B is stored transposed."),
                   alpha(), csr_matrix("m", "k"), dense_matrix(b), beta(), dense_matrix(c),
                   data_type(type_in("type")), spmm_algorithm(), queried_workspace())
        .parameters({order_parameter("Storage order of B and C.")})
        .exact(sparse_product("alpha", "B", "beta", "C"))
        .probe("spmm", "C = alpha A op(B) + beta C for a sparse A in CSR form by cusparseSpMM, "
                       "with every element checked exactly.");
}

} // namespace culimit::routines
