#include "probes/description/cublas_lt.h"
#include "probes/description/gemm_types.h"

namespace culimit::routines {
namespace {

bool is_batch(const ProbeInput& in) {
    return in.number("batch") > 1;
}

bool is_ex(const ProbeInput& in) {
    return gemm_calls_ex(in) || in.word("compute_type") != "auto";
}

// Such as "cublasSgemmStridedBatched", with "<t>" for the letter as the manual has it.
std::string gemm_name(const ProbeInput& in, bool in_manual) {
    const std::string_view batched = is_batch(in) ? "StridedBatched" : "";
    if (is_ex(in)) {
        return formatted("cublasGemm{}Ex", batched);
    }
    const std::string letter(1, type_letter(gemm_result_type(in)));
    return formatted("cublas{}gemm{}{}", in_manual ? "<t>" : letter, batched,
                     in_manual || is_batch(in) || letter == "H" ? "" : "_v2");
}

// cuBLAS has only column order. A matrix in row order is its transpose in that, and (A B)' = B' A'.
Argument in_column_order(const Argument& of_a, const Argument& of_b) {
    return either(equals("order", "col"), in_turn({of_a, of_b}), in_turn({of_b, of_a}));
}

bool needs_cublas_lt(const ProbeInput& in) {
    return is_fp8(in.choice<ElementType>("type")) || in.word("c_storage") != "in_place" ||
           in.number("lt_rank") != 0 || in.number("lt_algorithm") != -1;
}

Routine cublas_gemm(const Operand& a, const Operand& b, const Operand& c) {
    const auto matrix = [](const Operand& operand) {
        return in_turn({address_of(operand), only_if(is_ex, data_type(operand.type)),
                        stride_of(operand), only_if(is_batch, batch_stride_of(operand))});
    };
    const TypeRule scale_type = [](const ProbeInput& in) {
        return is_ex(in) ? gemm_sum_type(in) : gemm_result_type(in);
    };
    const Argument::Pass compute_type = [=](CallBuilder& call) {
        call.pass(compute_type_of(scale_type(call.input), call.input.word("compute_type")));
    };
    return cublas("gemm", blas_types())
        .named(
            [](const ProbeInput& in) {
                return gemm_name(in, false) + (is_64_bit(in) ? "_64" : "");
            },
            [](const ProbeInput& in) { return gemm_name(in, true) + "()"; })
        .arguments(handle_workspace(),
                   in_column_order(operation("trans_a", "Whether A is stored transposed."),
                                   operation("trans_b", "Whether B is stored transposed.")),
                   in_column_order(size("m", "Rows of C."), size("n", "Columns of C.")),
                   size("k", "Terms in each sum."), alpha(scale_type),
                   in_column_order(matrix(a), matrix(b)), beta(scale_type), matrix(c),
                   only_if(is_batch, size("batch", "Products in a strided batch.", "1")),
                   only_if(is_ex, in_turn({compute_type, kDefaultGemmAlgorithm})))
        .parameters(
            {order_parameter("Storage order. cuBLAS gets row order as the transposed product.")})
        .require(std::not_fn(needs_cublas_lt),
                 "FP8, 'c_storage', 'lt_rank' and 'lt_algorithm' need the api cublaslt");
}

} // namespace

std::vector<Probe> gemm() {
    const auto stored = [](Operand matrix, std::string_view leading, std::string_view stride) {
        return matrix.ordered_by("order").batched_by("batch", stride).leading(leading);
    };
    const auto result = [](Operand matrix) {
        return matrix.matrix("m", "n").of_type(gemm_result_type);
    };
    const Operand a =
        stored(input("A").matrix("m", "k").transposed_by("trans_a"), "lda", "stride_a");
    const Operand b =
        stored(input("B").matrix("k", "n").transposed_by("trans_b"), "ldb", "stride_b")
            .of_type(gemm_right_type);
    const Operand c = stored(result(in_out("C")), "ldc", "stride_c");
    const Operand c_apart = stored(result(input("C")), "ldc", "stride_c")
                                .broadcast_if(equals("c_storage", "broadcast"));
    const Operand d = stored(result(output("D")), "ldd", "stride_d");
    const ExactCheck in_place = product("alpha", "A", "B", "beta", "C");

    Routine by_cublas = cublas_gemm(a, b, c).documented_if(gemm_is_documented);
    const auto by_cublas_lt = [&](const Operand& addend, const Operand& out) {
        std::vector<Parameter> shape = by_cublas.signature.parameters;
        std::erase_if(shape,
                      [](const Parameter& one) { return one.role == ParameterRole::workspace; });
        return cublas_lt_matmul(a, b, addend, out, gemm_sum_type)
            .parameters(std::move(shape))
            .parameters({as_role(
                ParameterRole::layout,
                choice_parameter("c_storage", "in_place",
                                 "With apart, cuBLASLt reads C and writes D. With broadcast, "
                                 "C is also one column, or one row in row order.",
                                 {"in_place", "apart", "broadcast"}))})
            .documented_if(gemm_is_documented);
    };
    std::vector<Parameter> shared = gemm_type_parameters();
    shared.push_back(as_role(
        ParameterRole::interface,
        choice_parameter(
            "api", "cublas",
            "cublas calls the typed function, such as cublasSgemm, or GemmEx for a type that has "
            "none. gemmex always calls GemmEx. The names that end in 64 use the 64-bit interface.",
            {"cublas", "cublas64", "gemmex", "gemmex64", "cublaslt"})));
    return {
        family("gemm",
               "C = alpha op(A) op(B) + beta C by cuBLAS or cuBLASLt, alone or in a strided batch.",
               shared,
               {by_cublas.when(std::not_fn(equals("api", "cublaslt"))).exact(in_place),
                by_cublas_lt(c, c).when(equals("c_storage", "in_place")).exact(in_place),
                by_cublas_lt(c_apart, d).exact(product("alpha", "A", "B", "beta", "D", "C"))})};
}

} // namespace culimit::routines
