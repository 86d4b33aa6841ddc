#include "probes/description/gemm_types.h"

namespace culimit::routines {
namespace {

bool are_multiples(const ProbeInput& in, std::initializer_list<std::string_view> names,
                   i64 factor) {
    return std::all_of(names.begin(), names.end(),
                       [&](std::string_view name) { return in.number(name) % factor == 0; });
}

bool has_aligned_factors(const ProbeInput& in, i64 factor) {
    return are_multiples(in, {"lda", "ldb", "stride_a", "stride_b", "offset_a", "offset_b"},
                         factor);
}

// From "cublasLtMatmul()": the requirements of the IMMA kernels, and of the FP8 kernels.
bool suits_tensor_cores(const ProbeInput& in, i64 factor) {
    return in.flag("trans_a") && !in.flag("trans_b") && in.word("order") == "col" &&
           has_aligned_factors(in, factor) &&
           are_multiples(in,
                         {"m", "k", "ldc", "ldd", "stride_c", "stride_d", "offset_c", "offset_d"},
                         factor);
}

} // namespace

std::vector<Parameter> gemm_type_parameters() {
    return {
        type_parameter("type", "f32", "Type of A and B. With e5m2, B is e4m3. FP8 needs cuBLASLt.",
                       {"f16", "bf16", "f32", "f64", "i8", "c32", "c64", "e4m3", "e5m2"}),
        type_parameter("out_type", "auto",
                       "Type of C: auto is the same, or i32 for i8 and bf16 for FP8. Narrower "
                       "types also go into f32, FP8 into f16 or FP8, and with cuBLASLt i8 into i8.",
                       {"auto", "f16", "bf16", "f32", "f64", "i8", "i32", "e4m3", "e5m2"}),
        option_if(has_fp8_factors, choice_parameter("b_type", "auto",
                                                    "Type of B where A is e4m3, which auto is too.",
                                                    {"auto", "e4m3", "e5m2"})),
        option_if(has_fp8_result,
                  choice_parameter(
                      "c_type", "auto",
                      "Type of C where the result is FP8, and so lies apart from it. auto is bf16.",
                      {"auto", "bf16", "f16"})),
        option_if(
            gemm_sums_wider,
            flag_parameter(
                "reduced_precision", "true",
                "Whether the parts of a split sum may be rounded to the type of the result.")),
        type_parameter("compute_type", "auto",
                       "auto sums in f32, or in C's type if that is wider. tf32 is for f32 and "
                       "c32, and f16 for f16. All but auto call GemmEx or cuBLASLt.",
                       {"auto", "pedantic", "tf32", "f16"})};
}

ElementType gemm_result_type(const ProbeInput& in) {
    const auto type = in.choice<ElementType>("type");
    const ElementType usual = type == ElementType::int8 ? ElementType::int32
                              : is_fp8(type)            ? ElementType::bf16
                                                        : type;
    const ElementType chosen =
        in.word("out_type") == "auto" ? usual : in.choice<ElementType>("out_type");
    if (chosen != usual && (chosen != type || type != ElementType::int8) &&
        (chosen != ElementType::f32 || size_of(type) > 2) &&
        ((chosen != ElementType::f16 && !is_fp8(chosen)) || !is_fp8(type))) {
        throw ValueError(
            formatted("cuBLAS has no product of {} into {}", name_of(type), name_of(chosen)));
    }
    return chosen;
}

ElementType gemm_sum_type(const ProbeInput& in) {
    const auto type = in.choice<ElementType>("type");
    const ElementType result = gemm_result_type(in);
    const std::string& compute = in.word("compute_type");
    if ((compute == "tf32" && part_of(type) != ElementType::f32) ||
        (compute == "f16" && (type != ElementType::f16 || result != type)) ||
        (compute == "pedantic" && is_fp8(type))) {
        throw ValueError(formatted("the compute type {} is not for a product of {} into {}",
                                   compute, name_of(type), name_of(result)));
    }
    return compute == "f16" ? result : has_i8_result(in) ? ElementType::int32 : sum_type_of(result);
}

ElementType gemm_scale_type(const ProbeInput& in) {
    return has_i8_result(in) ? ElementType::f32 : gemm_sum_type(in);
}

bool has_i8_result(const ProbeInput& in) {
    return gemm_result_type(in) == ElementType::int8;
}

ElementType gemm_right_type(const ProbeInput& in) {
    const auto type = in.choice<ElementType>("type");
    if (in.word("b_type") == "e5m2" && type != ElementType::e4m3) {
        throw ValueError("a B of e5m2 needs an A of e4m3");
    }
    return !is_fp8(type)                 ? type
           : in.word("b_type") == "e5m2" ? ElementType::e5m2
                                         : ElementType::e4m3;
}

ElementType gemm_addend_type(const ProbeInput& in) {
    return !has_fp8_result(in)          ? gemm_result_type(in)
           : in.word("c_type") == "f16" ? ElementType::f16
                                        : ElementType::bf16;
}

bool has_fp8_factors(const ProbeInput& in) {
    return is_fp8(in.choice<ElementType>("type"));
}

bool has_fp8_result(const ProbeInput& in) {
    return is_fp8(gemm_result_type(in));
}

bool gemm_sums_wider(const ProbeInput& in) {
    const bool has_compute_type = in.has("compute_type") && in.word("compute_type") != "auto";
    return size_of(gemm_result_type(in)) == 2 && !has_fp8_factors(in) &&
           (has_compute_type ? in.word("compute_type") != "f16"
                             : gemm_calls_ex(in) || in.word("api") == "cublaslt");
}

bool gemm_calls_ex(const ProbeInput& in) {
    const auto type = in.choice<ElementType>("type");
    return in.word("api").starts_with("gemmex") || type != gemm_result_type(in) ||
           type == ElementType::bf16;
}

bool gemm_is_documented(const ProbeInput& in) {
    const auto type = in.choice<ElementType>("type");
    if (type != ElementType::int8) {
        const bool has_e5m2_factor = type == ElementType::e5m2 || in.word("b_type") == "e5m2";
        return !is_fp8(type) || (suits_tensor_cores(in, 16) &&
                                 (has_e5m2_factor || gemm_result_type(in) != ElementType::e5m2));
    }
    // Some kernels take no other scales as integers.
    const bool has_plain_scales =
        gemm_scale_type(in) == ElementType::f32 ||
        (in.real("alpha") == 1 && (in.real("beta") == 0 || in.real("beta") == 1));
    // "cublasGemmEx()" asks only for the alignment of A and B.
    return has_plain_scales &&
           (in.word("api") == "cublaslt" ? suits_tensor_cores(in, has_i8_result(in) ? 16 : 4)
                                         : has_aligned_factors(in, 4));
}

} // namespace culimit::routines
