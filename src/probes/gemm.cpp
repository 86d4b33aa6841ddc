#include "model/data/product.h"
#include "probes/blas_parameters.h"

namespace culimit {
namespace {

ElementType output_type(const ProbeInput& input) {
    const auto type = input.choice<ElementType>("type");
    const ElementType usual = type == ElementType::int8 ? ElementType::int32 : type;
    const ElementType chosen =
        input.word("out_type") == "auto" ? usual : input.choice<ElementType>("out_type");
    if (chosen != usual && (chosen != ElementType::f32 || type == ElementType::f64)) {
        throw ValueError(
            formatted("cuBLAS has no product of {} into {}", name_of(type), name_of(chosen)));
    }
    return chosen;
}

Strided strided(BufferId buffer, const Shape& shape) {
    const u64 leading = shape.view.stride.divisor;
    return {buffer, static_cast<i64>(leading),
            static_cast<i64>(checked_multiply(leading, shape.view.runs.divisor))};
}

Routine routine_for(const ProbeInput& input, const MatrixProduct& product) {
    const std::string& api = input.word("api");
    if (api == "cublaslt") {
        require_32_bits(input, {"batch"}, "cuBLASLt's batch count");
        return LtMatmul{product, input.size("workspace")};
    }
    if (!api.ends_with("64")) {
        require_32_bits(input, {"m", "n", "k", "batch", "lda", "ldb", "ldc"},
                        formatted("{0}; use {0}64", api));
    }
    return Gemm{product, api.ends_with("64"), api.starts_with("gemmex")};
}

Plan plan_gemm(const ProbeInput& input) {
    const u64 m = input.size("m");
    const u64 n = input.size("n");
    const u64 k = input.size("k");
    const u64 batch = input.size("batch");
    const auto type = input.choice<ElementType>("type");
    const ElementType out_type = output_type(input);
    const bool row_major = input.word("order") == "row";
    const Product product =
        exact_product({checked_multiply(m, batch), checked_multiply(n, batch), k, type, out_type,
                       input.number("alpha"), input.number("beta"), input.salt});
    const Shape a = matrices_by(input, "lda", m, k, row_major != input.flag("trans_a"), batch);
    const Shape b = matrices_by(input, "ldb", n, k, row_major == input.flag("trans_b"), batch);
    const Shape c = matrices_by(input, "ldc", m, n, row_major, batch);

    Plan plan;
    const MatrixProduct call{input.number("m"),
                             input.number("n"),
                             input.number("k"),
                             input.number("batch"),
                             type,
                             out_type,
                             input.flag("trans_a"),
                             input.flag("trans_b"),
                             row_major,
                             strided(plan.add_operand("A", type, a, product.left), a),
                             strided(plan.add_operand("B", type, b, product.right), b),
                             strided(plan.add_result("C", out_type, c, product.out), c),
                             input.number("alpha"),
                             input.number("beta")};
    plan.test_call(routine_for(input, call));
    plan.terms_covered = product.out.ranks.count;
    return plan;
}

} // namespace

Probe gemm_probe() {
    return {
        "gemm",
        "C = alpha op(A) op(B) + beta C by cuBLAS or cuBLASLt, with every element checked exactly.",
        {choice_parameter("api", "cublas",
                          "cublas calls cublasSgemm or its kin for the type, and GemmEx where "
                          "there is none; gemmex always "
                          "calls GemmEx. Each has a twin with 64-bit integers.",
                          {"cublas", "cublas64", "gemmex", "gemmex64", "cublaslt"}),
         number_parameter("m", "", "Rows of C."), number_parameter("n", "", "Columns of C."),
         number_parameter("k", "", "Terms in each sum."),
         number_parameter("batch", "1", "Products in a strided batch, back to back."),
         choice_parameter("type", "f32", "Type of A and B.", {"f16", "bf16", "f32", "f64", "i8"}),
         choice_parameter(
             "out_type", "auto",
             "Type of C: auto is the same, or i32 for i8. Narrower types also go into f32.",
             {"auto", "f16", "bf16", "f32", "f64", "i32"}),
         flag_parameter("trans_a", "false", "Whether A is stored transposed."),
         flag_parameter("trans_b", "false", "Whether B is stored transposed."),
         choice_parameter("order", "col",
                          "Storage order. cuBLAS gets row order as the transposed product.",
                          {"col", "row"}),
         number_parameter("lda", "if((order == 'row') == trans_a, m, k)",
                          "Leading dimension of A."),
         number_parameter("ldb", "if((order == 'row') == trans_b, k, n)",
                          "Leading dimension of B."),
         number_parameter("ldc", "if(order == 'row', n, m)", "Leading dimension of C."),
         number_parameter("workspace", "32 MiB", "Bytes of workspace for cuBLASLt.", 0),
         alpha_parameter(), beta_parameter()},
        plan_gemm,
        {"cublas", "cublasLt"},
        "content"};
}

} // namespace culimit
