#include "probes/description/cublas_lt.h"
#include "probes/description/exact_fused.h"
#include "probes/description/gemm_scalars.h"
#include "probes/description/gemm_types.h"
#include "probes/description/lt_choice.h"
#include "probes/description/lt_fusion.h"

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
           in.number("lt_rank") != 0 || in.number("lt_algorithm") != -1 ||
           in.word("lt_config") != "any" || in.number("sm_count") != 0 || in.flag("fast_accum") ||
           is_fused(in);
}

ElementType cublas_scalar_type(const ProbeInput& in) {
    return is_ex(in) ? gemm_sum_type(in) : gemm_result_type(in);
}

Routine with_gemm_check(Routine routine, std::string_view out, const TypeRule& scalar_type) {
    routine.is_repeatable = true;
    return routine.multiplies(gemm_check(out, scalar_type), gemm_sums_wider)
        .promises(Promise::nan_input, gemm_passes_nan)
        .promises(Promise::same_bits, both(both(has_floating_type, equals("pointer_mode", "host")),
                                           std::not_fn(is_fused)))
        .documented_if(gemm_is_documented)
        .states(both(equals("type", "i8"), std::not_fn(equals("api", "cublaslt"))),
                "With int8, A and B are aligned to 4 bytes, and lda and ldb are multiples of 4. "
                "Nothing is asked of k.")
        .states(both(equals("type", "i8"), equals("api", "cublaslt")),
                "With int8, only A is transposed, and m, k, the leading dimensions and the "
                "addresses are multiples of 4.")
        .states(has_fp8_factors, "With FP8, only A is transposed, and m, k, the leading dimensions "
                                 "and the addresses of the matrices are multiples of 16.");
}

Routine cublas_gemm(const Operand& a, const Operand& b, const Operand& c) {
    const auto matrix = [](const Operand& operand) {
        return in_turn({address_of(operand), only_if(is_ex, data_type(operand.type)),
                        stride_of(operand), only_if(is_batch, batch_stride_of(operand))});
    };
    const TypeRule scale_type = cublas_scalar_type;
    const Argument::Pass compute_type = [=](CallBuilder& call) {
        call.pass(compute_type_of(scale_type(call.input), call.input.word("compute_type")));
    };
    return cublas("gemm", blas_types())
        .named(
            [](const ProbeInput& in) {
                return gemm_name(in, false) + (is_64_bit(in) ? "_64" : "");
            },
            [](const ProbeInput& in) { return gemm_name(in, true) + "()"; })
        .arguments(
            handle_workspace(), only_if(equals("pointer_mode", "device"), device_pointer_mode()),
            in_column_order(operation("trans_a", "Whether A is stored transposed."),
                            operation("trans_b", "Whether B is stored transposed.")),
            in_column_order(size("m", "Rows of C."), size("n", "Columns of C.")),
            size("k", "Terms in each sum."), gemm_scalar("alpha", scale_type),
            in_column_order(matrix(a), matrix(b)), gemm_scalar("beta", scale_type), matrix(c),
            only_if(is_batch, size("batch", "Products in a strided batch.", "1")),
            only_if(is_ex, in_turn({compute_type, kDefaultGemmAlgorithm})), recorded_algorithm())
        .parameters(
            {order_parameter("Storage order. cuBLAS gets row order as the transposed product.")})
        .require(std::not_fn(needs_cublas_lt),
                 "FP8, a result in i8, an epilogue, scales, a vector of alphas, 'c_storage', "
                 "'sm_count', "
                 "'lt_rank', 'lt_algorithm' and 'lt_config' need the api cublaslt");
}

// From the manual's conditions for FP8, for its scales, for vectors of alphas, and for a choice of
// algorithm.
std::vector<NarrowForm> narrow_gemm_forms() {
    const NarrowForm plain{
        {{"api", "cublaslt"}, {"order", "col"}, {"compute_type", "auto"}, {"out_type", "auto"}}};
    const auto with = [](NarrowForm form, const NarrowForm& more) {
        form.words.insert(form.words.end(), more.words.begin(), more.words.end());
        return form;
    };
    const NarrowForm fp8 = with(plain, {{{"type", "e4m3"},
                                         {"trans_a", "true"},
                                         {"trans_b", "false"},
                                         {"a_scale", "tensor"},
                                         {"b_scale", "tensor"}}});
    return {fp8,
            with(fp8, {{{"out_type", "e4m3"}, {"c_storage", "apart"}}}),
            with(fp8, {{{"out_type", "e4m3"},
                        {"c_type", "f16"},
                        {"epilogue", "gelu_aux"},
                        {"aux_type", "e4m3"}}}),
            with(fp8, {{{"a_scale", "row"}, {"b_scale", "row"}}}),
            with(fp8, {{{"a_scale", "128x128"}, {"b_scale", "1x128"}}}),
            with(plain, {{{"type", "bf16"}, {"epilogue", NarrowForm::kAnyChoice}}}),
            with(plain, {{{"lt_config", NarrowForm::kAnyChoice}}}),
            with(plain, {{{"type", "i8"},
                          {"out_type", "i8"},
                          {"trans_a", "true"},
                          {"pointer_mode", NarrowForm::kAnyChoice}}})};
}

} // namespace

std::vector<Probe> gemm() {
    const auto stored = [](Operand matrix, std::string_view leading, std::string_view stride) {
        return matrix.ordered_by("order")
            .batched_by("batch", stride)
            .in_any_batch_layout()
            .leading(leading);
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
                                .of_type(gemm_addend_type)
                                .broadcast_if(equals("c_storage", "broadcast"));
    const Operand d = stored(result(output("D")), "ldd", "stride_d");

    Routine by_cublas = with_gemm_check(cublas_gemm(a, b, c), "C", cublas_scalar_type);
    const auto by_cublas_lt = [&](const Operand& addend, const Operand& out) {
        std::vector<Parameter> shape = by_cublas.signature.parameters;
        std::erase_if(shape,
                      [](const Parameter& one) { return one.role == ParameterRole::workspace; });
        return with_gemm_check(cublas_lt_matmul(a, b, addend, out), out.name, gemm_scale_type)
            .parameters(std::move(shape))
            .parameters({as_role(
                ParameterRole::layout,
                choice_parameter("c_storage", "in_place",
                                 "With apart, cuBLASLt reads C and writes D. With broadcast, "
                                 "C is also one column, or one row in row order.",
                                 {"in_place", "apart", "broadcast"}))});
    };
    std::vector<Parameter> shared = gemm_type_parameters();
    shared.push_back(as_role(
        ParameterRole::interface,
        choice_parameter(
            "api", "cublas",
            "cublas calls the typed function, such as cublasSgemm, or GemmEx for a type that has "
            "none. gemmex always calls GemmEx. The names that end in 64 use the 64-bit interface.",
            {"cublas", "cublas64", "gemmex", "gemmex64", "cublaslt"})));
    Probe probe =
        family("gemm",
               "C = alpha op(A) op(B) + beta C by cuBLAS or cuBLASLt, alone or in a strided "
               "batch, with any epilogue and FP8 scales.",
               shared,
               {by_cublas.when(std::not_fn(equals("api", "cublaslt"))),
                by_cublas_lt(c, c).when(
                    both(equals("c_storage", "in_place"), std::not_fn(has_fp8_result))),
                by_cublas_lt(c_apart, d)});
    probe.narrow_forms = narrow_gemm_forms();
    return {std::move(probe)};
}

} // namespace culimit::routines
