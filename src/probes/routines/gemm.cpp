#include "probes/description/cublas_lt.h"

namespace culimit::routines {
namespace {

ElementType result_type(const ProbeInput& in) {
    const auto type = in.choice<ElementType>("type");
    const ElementType usual = type == ElementType::int8 ? ElementType::int32 : type;
    const ElementType chosen =
        in.word("out_type") == "auto" ? usual : in.choice<ElementType>("out_type");
    if (chosen != usual && (chosen != ElementType::f32 || type == ElementType::f64)) {
        throw ValueError(
            formatted("cuBLAS has no product of {} into {}", name_of(type), name_of(chosen)));
    }
    return chosen;
}

bool is_batch(const ProbeInput& in) {
    return in.number("batch") > 1;
}

// Whether GemmEx is asked for, or no routine is named for the types.
bool is_ex(const ProbeInput& in) {
    const auto type = in.choice<ElementType>("type");
    return in.word("api").starts_with("gemmex") || type != result_type(in) ||
           type == ElementType::bf16;
}

// Such as "cublasSgemmStridedBatched", with "<t>" for the letter as the manual has it.
std::string gemm_name(const ProbeInput& in, bool in_manual) {
    const std::string_view batched = is_batch(in) ? "StridedBatched" : "";
    if (is_ex(in)) {
        return formatted("cublasGemm{}Ex", batched);
    }
    const std::string letter(1, type_letter(result_type(in)));
    return formatted("cublas{}gemm{}{}", in_manual ? "<t>" : letter, batched,
                     in_manual || is_batch(in) || letter == "H" ? "" : "_v2");
}

// cuBLAS has only column order. A matrix in row order is its transpose in that, and (A B)' = B' A'.
Argument in_column_order(const Argument& of_a, const Argument& of_b) {
    return either(equals("order", "col"), in_turn({of_a, of_b}), in_turn({of_b, of_a}));
}

Routine cublas_gemm(const Operand& a, const Operand& b, const Operand& c) {
    const auto matrix = [](const Operand& operand) {
        return in_turn({address_of(operand), only_if(is_ex, data_type(operand.type)),
                        stride_of(operand), only_if(is_batch, batch_stride_of(operand))});
    };
    const TypeRule scale_type = [](const ProbeInput& in) {
        return is_ex(in) ? sum_type_of(result_type(in)) : result_type(in);
    };
    const Argument::Pass compute_type = [=](CallBuilder& call) {
        call.pass(compute_type_of(scale_type(call.input)));
    };
    return cublas("gemm", real_types())
        .named(
            [](const ProbeInput& in) {
                return gemm_name(in, false) + (is_64_bit(in) ? "_64" : "");
            },
            [](const ProbeInput& in) { return gemm_name(in, true) + "()"; })
        .arguments(
            in_column_order(operation("trans_a", "Whether A is stored transposed."),
                            operation("trans_b", "Whether B is stored transposed.")),
            in_column_order(size("m", "Rows of C."), size("n", "Columns of C.")),
            size("k", "Terms in each sum."), alpha(scale_type),
            in_column_order(matrix(a), matrix(b)), beta(scale_type), matrix(c),
            only_if(is_batch, size("batch", "Products in a strided batch, back to back.", "1")),
            only_if(is_ex, in_turn({compute_type, kDefaultGemmAlgorithm})))
        .parameters(
            {order_parameter("Storage order. cuBLAS gets row order as the transposed product.")});
}

} // namespace

Probe gemm() {
    const auto stored = [](Operand matrix, std::string_view leading) {
        return matrix.ordered_by("order").batched_by("batch").leading(leading);
    };
    const Operand a = stored(input("A").matrix("m", "k").transposed_by("trans_a"), "lda");
    const Operand b = stored(input("B").matrix("k", "n").transposed_by("trans_b"), "ldb");
    const Operand c = stored(in_out("C").matrix("m", "n").of_type(result_type), "ldc");
    const ExactCheck check = product("alpha", "A", "B", "beta", "C");
    return family(
        "gemm",
        "C = alpha op(A) op(B) + beta C by cuBLAS or cuBLASLt, with every element checked exactly.",
        {as_role(ParameterRole::interface,
                 choice_parameter(
                     "api", "cublas",
                     "cublas calls cublasSgemm or its kin for the type, and GemmEx where there is "
                     "none; gemmex always calls GemmEx. Each has a twin with 64-bit integers.",
                     {"cublas", "cublas64", "gemmex", "gemmex64", "cublaslt"})),
         type_parameter("type", "f32", "Type of A and B.", {"f16", "bf16", "f32", "f64", "i8"}),
         type_parameter(
             "out_type", "auto",
             "Type of C: auto is the same, or i32 for i8. Narrower types also go into f32.",
             {"auto", "f16", "bf16", "f32", "f64", "i32"})},
        {cublas_gemm(a, b, c).when(std::not_fn(equals("api", "cublaslt"))).exact(check),
         cublas_lt_matmul(a, b, c, c).exact(check)});
}

} // namespace culimit::routines
