#include "model/data/product.h"
#include "probes/blas_parameters.h"

namespace culimit {
namespace {

Plan plan_gemv(const ProbeInput& input) {
    const bool wide = input.word("api") == "cublas64";
    if (!wide) {
        require_32_bits(input, {"m", "n", "lda", "incx", "incy"}, "cublas; use cublas64");
    }
    const bool trans = input.flag("trans");
    const u64 outputs = input.size(trans ? "n" : "m");
    const u64 terms = input.size(trans ? "m" : "n");
    const auto type = input.choice<ElementType>("type");
    const Product product = exact_product(
        {outputs, 1, terms, type, type, input.number("alpha"), input.number("beta"), input.salt});

    Plan plan;
    const BufferId a =
        plan.add_operand("A", type, matrices_by(input, "lda", outputs, terms, trans), product.left);
    const BufferId x =
        plan.add_operand("x", type, row_vector(terms, increment(input, "incx")), product.right);
    const BufferId y =
        plan.add_result("y", type, column_vector(outputs, increment(input, "incy")), product.out);
    plan.test_call(Gemv{wide,
                        type,
                        trans,
                        input.number("m"),
                        input.number("n"),
                        {a, input.number("lda")},
                        {x, input.number("incx")},
                        {y, input.number("incy")},
                        input.number("alpha"),
                        input.number("beta")});
    plan.terms_covered = product.out.ranks.count;
    return plan;
}

} // namespace

Probe gemv_probe() {
    return {"gemv",
            "y = alpha op(A) x + beta y by cuBLAS, with every element checked exactly.",
            {blas_api_parameter(), number_parameter("m", "", "Rows of A."),
             number_parameter("n", "", "Columns of A."), real_type_parameter(),
             flag_parameter("trans", "false",
                            "Whether A is transposed, so that sums run over its rows."),
             number_parameter("lda", "m", "Leading dimension of A."),
             increment_parameter("incx", "Increment of x; negative runs backwards."),
             increment_parameter("incy", "Increment of y."), alpha_parameter(), beta_parameter()},
            plan_gemv,
            {"cublas", "cublasLt"},
            "content"};
}

} // namespace culimit
