#include "probes/description/lt_fusion.h"

#include "probes/description/gemm_scalars.h"
#include "probes/description/gemm_types.h"
#include "probes/description/lt_descriptors.h"

namespace culimit::routines {
namespace {

constexpr auto kEpilogues = std::to_array<Epilogue>({
    {"none", {"CUBLASLT_EPILOGUE_DEFAULT", 1}},
    {"bias", {"CUBLASLT_EPILOGUE_BIAS", 4}, Activation::none, BiasUse::added},
    {"relu", {"CUBLASLT_EPILOGUE_RELU", 2}, Activation::relu},
    {"relu_bias", {"CUBLASLT_EPILOGUE_RELU_BIAS", 6}, Activation::relu, BiasUse::added},
    {"relu_aux", {"CUBLASLT_EPILOGUE_RELU_AUX", 130}, Activation::relu, BiasUse::none, true},
    {"relu_aux_bias",
     {"CUBLASLT_EPILOGUE_RELU_AUX_BIAS", 134},
     Activation::relu,
     BiasUse::added,
     true},
    {"gelu", {"CUBLASLT_EPILOGUE_GELU", 32}, Activation::gelu},
    {"gelu_bias", {"CUBLASLT_EPILOGUE_GELU_BIAS", 36}, Activation::gelu, BiasUse::added},
    {"gelu_aux", {"CUBLASLT_EPILOGUE_GELU_AUX", 160}, Activation::gelu, BiasUse::none, true},
    {"gelu_aux_bias",
     {"CUBLASLT_EPILOGUE_GELU_AUX_BIAS", 164},
     Activation::gelu,
     BiasUse::added,
     true},
    {"drelu", {"CUBLASLT_EPILOGUE_DRELU", 136}, Activation::drelu, BiasUse::none, true},
    {"drelu_bgrad",
     {"CUBLASLT_EPILOGUE_DRELU_BGRAD", 152},
     Activation::drelu,
     BiasUse::sum_of_result,
     true},
    {"dgelu", {"CUBLASLT_EPILOGUE_DGELU", 192}, Activation::dgelu, BiasUse::none, true},
    {"dgelu_bgrad",
     {"CUBLASLT_EPILOGUE_DGELU_BGRAD", 208},
     Activation::dgelu,
     BiasUse::sum_of_result,
     true},
    {"bgrada", {"CUBLASLT_EPILOGUE_BGRADA", 256}, Activation::none, BiasUse::sum_of_left},
    {"bgradb", {"CUBLASLT_EPILOGUE_BGRADB", 512}, Activation::none, BiasUse::sum_of_right},
});

struct ScaleModeName {
    std::string_view name;
    Constant constant;
};

// In the order of ScaleMode.
constexpr auto kScaleModes =
    std::to_array<ScaleModeName>({{"none", {}},
                                  {"tensor", {}},
                                  {"row", {"CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F", 3}},
                                  {"1x128", {"CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F", 4}},
                                  {"128x128", {"CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F", 5}}});

constexpr auto kPointerModes =
    std::to_array<Constant>({{"CUBLASLT_POINTER_MODE_HOST", 0},
                             {"CUBLASLT_POINTER_MODE_DEVICE", 1},
                             {"CUBLASLT_POINTER_MODE_DEVICE_VECTOR", 2},
                             {"CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO", 3},
                             {"CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST", 4}});

constexpr auto kPointerAttributes = std::to_array<std::pair<std::string_view, Constant>>(
    {{"bias", {"CUBLASLT_MATMUL_DESC_BIAS_POINTER", 8}},
     {"mask", {"CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER", 11}},
     {"aux", {"CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER", 11}},
     {"a_scale", {"CUBLASLT_MATMUL_DESC_A_SCALE_POINTER", 17}},
     {"b_scale", {"CUBLASLT_MATMUL_DESC_B_SCALE_POINTER", 18}},
     {"c_scale", {"CUBLASLT_MATMUL_DESC_C_SCALE_POINTER", 19}},
     {"d_scale", {"CUBLASLT_MATMUL_DESC_D_SCALE_POINTER", 20}},
     {"amax", {"CUBLASLT_MATMUL_DESC_AMAX_D_POINTER", 21}},
     {"aux_scale", {"CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_SCALE_POINTER", 23}},
     {"aux_amax", {"CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_AMAX_POINTER", 24}}});

// Each is a flag, and an operand of one f32.
constexpr auto kSingleNumbers =
    std::to_array<std::string_view>({"c_scale", "d_scale", "aux_scale", "amax", "aux_amax"});

bool has_bias(const ProbeInput& in) {
    return epilogue_of(in).bias != BiasUse::none;
}

bool has_mask(const ProbeInput& in) {
    return epilogue_of(in).has_mask();
}

bool has_aux_matrix(const ProbeInput& in) {
    return epilogue_of(in).has_aux && !has_mask(in);
}

bool is_forward(const ProbeInput& in) {
    return !epilogue_of(in).is_backward();
}

bool has_scales(const ProbeInput& in) {
    return in.word("a_scale") != "none" || in.word("b_scale") != "none" ||
           std::ranges::any_of(kSingleNumbers,
                               [&](std::string_view name) { return in.flag(name); });
}

ElementType type_or(std::string_view parameter, ElementType usual, const ProbeInput& in) {
    return in.word(parameter) == "auto" ? usual : in.choice<ElementType>(parameter);
}

ElementType bias_type(const ProbeInput& in) {
    return type_or("bias_type",
                   usual_bias_type(in.choice<ElementType>("type"), gemm_addend_type(in)), in);
}

ElementType aux_type(const ProbeInput& in) {
    return type_or("aux_type", gemm_addend_type(in), in);
}

bool writes_fp8_aux(const ProbeInput& in) {
    return has_aux_matrix(in) && is_forward(in) && is_fp8(aux_type(in));
}

Quantity blocks_of(const Quantity& size, u64 block) {
    return size.plus(block - 1).over(block);
}

Operand scales_of(std::string_view name, const Quantity& lines) {
    const auto by_mode = [&](const Quantity& of_rows, const Quantity& of_vectors,
                             const Quantity& of_blocks) {
        return if_so({name, "row"}, of_rows,
                     if_so({name, "1x128"}, of_vectors, if_so({name, "128x128"}, of_blocks, 1)));
    };
    const Quantity steps = blocks_of("k", kScaleBlock);
    return input(name)
        .matrix(by_mode(lines, lines, blocks_of(steps, 4).times(4)),
                by_mode(1, steps, blocks_of(lines, kScaleBlock)))
        .present_if(std::not_fn(equals(name, "none")));
}

std::vector<Operand> fusion_operands() {
    const auto beside_result = [](Operand matrix, std::string_view stride, Condition is_present) {
        return matrix.batched_by("batch", stride)
            .in_any_batch_layout()
            .present_if(std::move(is_present));
    };
    std::vector<Operand> operands{scales_of("a_scale", "m"), scales_of("b_scale", "n")};
    for (const std::string_view name : kSingleNumbers) {
        operands.push_back(
            (name.ends_with("amax") ? output(name) : input(name)).present_if(is_set(name)));
    }
    for (Operand& one : operands) {
        one.of_type(fixed_type(ElementType::f32)).offset_by("offset_scales");
    }
    operands.push_back(beside_result(input("bias")
                                         .vector(if_so({"epilogue", "bgradb"}, "n", "m"))
                                         .of_type(bias_type)
                                         .offset_by("offset_bias")
                                         .written_if([](const ProbeInput& in) {
                                             return epilogue_of(in).bias != BiasUse::added;
                                         }),
                                     "stride_bias", has_bias));
    // In bytes, of which a column has a multiple of 16.
    operands.push_back(beside_result(input("mask")
                                         .matrix(blocks_of("m", 128).times(16), "n")
                                         .of_type(fixed_type(ElementType::uint8))
                                         .leading("ld_mask")
                                         .offset_by({})
                                         .in_steps_of(16)
                                         .written_if(is_forward),
                                     "stride_mask", has_mask));
    operands.push_back(beside_result(input("aux")
                                         .matrix("m", "n")
                                         .of_type(aux_type)
                                         .leading("ld_aux")
                                         .offset_by({})
                                         .in_steps_of(8)
                                         .written_if(is_forward),
                                     "stride_aux", has_aux_matrix));
    return operands;
}

std::vector<Parameter> fusion_parameters() {
    const auto scale = [](std::string_view name, std::string_view matrix) {
        return option_if(
            has_fp8_factors,
            choice_parameter(
                name, "none",
                formatted(
                    "The scales of an FP8 {}: one, one for each row of op(A) or column of op(B), "
                    "or one for each block of that size.",
                    matrix),
                names_of_each(kScaleModes)));
    };
    const auto flag_if = [](Condition applies, std::string_view name, std::string_view help) {
        return option_if(std::move(applies), flag_parameter(name, "false", help));
    };
    Parameter offset =
        as_role(ParameterRole::offset,
                number_parameter("offset_scales", "0",
                                 "Elements from an aligned address to each scale and maximum.", 0));
    offset.applies_if = has_scales;
    return {option_if(always,
                      choice_parameter("epilogue", "none",
                                       "What cuBLASLt does with the product. ReLU has the operand "
                                       "'mask', whose strides are in bytes, and GELU has 'aux'.",
                                       names_of_each(kEpilogues))),
            option_if(both(has_bias, has_fp8_factors),
                      choice_parameter("bias_type", "auto",
                                       "auto is the type of C, or for FP8 into f32 it is bf16.",
                                       {"auto", "f16", "bf16", "f32"})),
            option_if(both(has_aux_matrix, has_fp8_factors),
                      choice_parameter("aux_type", "auto", "auto is the type of C.",
                                       {"auto", "f16", "bf16", "f32", "e4m3"})),
            scale("a_scale", "A"),
            scale("b_scale", "B"),
            flag_if(has_fp8_factors, "c_scale", "Whether C has a scale."),
            flag_if(has_fp8_result, "d_scale", "Whether an FP8 result has a scale."),
            flag_if(writes_fp8_aux, "aux_scale", "Whether an FP8 aux has a scale."),
            flag_if(has_fp8_result, "amax",
                    "Whether the largest magnitude of an FP8 result is written."),
            flag_if(writes_fp8_aux, "aux_amax", "The same for an FP8 aux."),
            flag_if(has_fp8_factors, "fast_accum",
                    "Whether FP8 is summed in the fast way, with fewer bits."),
            std::move(offset)};
}

void set_operation(CallBuilder& call, Constant attribute, SlotValue value) {
    set_attribute(call, "MatmulDesc", call.arguments.at(1), attribute, value);
}

void set_epilogue(CallBuilder& call) {
    const ProbeInput& in = call.input;
    set_operation(call, {"CUBLASLT_MATMUL_DESC_EPILOGUE", 7},
                  call.slot("epilogue", "cublasLtEpilogue_t", epilogue_of(in).constant));
    const auto set_type = [&](const PlacedOperand& of, Constant attribute) {
        set_operation(call, attribute,
                      call.slot(formatted("{}_type", of.described.name), "cudaDataType",
                                data_type_of(of.type)));
    };
    // A mask's strides count bits.
    const auto set_stride = [&](std::string_view name, const Quantity& stride, Constant attribute) {
        set_operation(
            call, attribute,
            call.slot(
                std::string(name),
                integer_of(stride.times(name.starts_with("aux") && has_mask(in) ? 8 : 1), in)));
    };
    const bool is_batch = in.number("batch") > 1;
    if (const PlacedOperand* const bias = call.find_operand("bias")) {
        if (in.word("bias_type") != "auto") {
            set_type(*bias, {"CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE", 26});
        }
        if (is_batch) {
            set_stride("bias_batch_stride", "stride_bias",
                       {"CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE", 10});
        }
    }
    if (const PlacedOperand* const aux = call.find_operand(has_mask(in) ? "mask" : "aux")) {
        if (has_aux_matrix(in) && (has_fp8_result(in) || in.word("aux_type") != "auto")) {
            set_type(*aux, {"CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE", 22});
        }
        set_stride("aux_leading", aux->described.stride,
                   {"CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD", 12});
        if (is_batch) {
            set_stride("aux_batch_stride", aux->described.batch_stride,
                       {"CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE", 13});
        }
    }
}

void set_fusion_attributes(CallBuilder& call) {
    const ProbeInput& in = call.input;
    if (in.flag("fast_accum")) {
        set_operation(call, {"CUBLASLT_MATMUL_DESC_FAST_ACCUM", 25},
                      call.slot("fast_accum", ElementType::int8, 1));
    }
    if (const PointerMode mode = pointer_mode_of(in); mode != PointerMode::host) {
        set_operation(call, {"CUBLASLT_MATMUL_DESC_POINTER_MODE", 2},
                      call.slot("pointer_mode", "cublasLtPointerMode_t",
                                kPointerModes.at(static_cast<std::size_t>(mode))));
    }
    if (in.word("epilogue") != "none") {
        set_epilogue(call);
    }
    for (const auto& [name, attribute] :
         {std::pair("a_scale", Constant{"CUBLASLT_MATMUL_DESC_A_SCALE_MODE", 31}),
          std::pair("b_scale", Constant{"CUBLASLT_MATMUL_DESC_B_SCALE_MODE", 32})}) {
        // cuBLASLt had no such attribute while it had only scales of a whole tensor.
        if (const ScaleMode mode = scale_mode_of(name, in); mode > ScaleMode::tensor) {
            set_operation(call, attribute,
                          call.slot(formatted("{}_mode", name), "cublasLtMatmulMatrixScale_t",
                                    kScaleModes.at(static_cast<std::size_t>(mode)).constant));
            std::get<LibraryCall>(call.plan.steps.back().action).may_be_unknown = true;
        }
    }
    for (const auto& [name, attribute] : kPointerAttributes) {
        if (const PlacedOperand* const operand = call.find_operand(name)) {
            set_operation(call, attribute, call.slot(*operand));
        }
    }
}

// From "Narrow Precision Data Types Usage".
bool has_documented_scales(const ProbeInput& in) {
    const ScaleMode least = std::min(scale_mode_of("a_scale", in), scale_mode_of("b_scale", in));
    const ScaleMode most = std::max(scale_mode_of("a_scale", in), scale_mode_of("b_scale", in));
    if (most <= ScaleMode::tensor) {
        return true;
    }
    const bool suits_blocks = least == ScaleMode::vector && in.number("n") % 4 == 0 &&
                              in.number("offset_scales") % 4 == 0;
    return !has_fp8_result(in) &&
           (most == ScaleMode::row ? least == most : suits_blocks && !in.flag("c_scale"));
}

// From the tables of "cublasLtMatmul()".
bool has_documented_epilogue(const ProbeInput& in) {
    const auto type = in.choice<ElementType>("type");
    const bool is_batch = in.number("batch") > 1;
    return (!has_bias(in) || bias_type(in) == usual_bias_type(type, gemm_addend_type(in))) &&
           (!has_mask(in) || !is_batch || in.number("stride_mask") % 16 == 0) &&
           (!has_aux_matrix(in) || !is_batch || in.number("stride_aux") % 8 == 0) &&
           (!has_aux_matrix(in) || aux_type(in) == gemm_addend_type(in) ||
            (writes_fp8_aux(in) && gemm_result_type(in) == ElementType::e4m3 &&
             in.word("c_type") == "f16")) &&
           // Its kernels write a gradient in vectors, and the heuristic is not told its alignment.
           (epilogue_of(in).bias <= BiasUse::added ||
            (in.size("offset_bias") | (is_batch ? in.size("stride_bias") : 0)) *
                    size_of(bias_type(in)) % 16 ==
                0);
}

bool sums_a_factor(const ProbeInput& in) {
    return epilogue_of(in).bias >= BiasUse::sum_of_left;
}

} // namespace

std::span<const Epilogue> all_epilogues() {
    return kEpilogues;
}

const Epilogue& epilogue_of(const ProbeInput& input) {
    return *std::ranges::find(kEpilogues, input.word("epilogue"), &Epilogue::name);
}

ScaleMode scale_mode_of(std::string_view parameter, const ProbeInput& input) {
    const auto* const found =
        std::ranges::find(kScaleModes, input.word(parameter), &ScaleModeName::name);
    return static_cast<ScaleMode>(found - kScaleModes.begin());
}

ElementType usual_bias_type(ElementType factor, ElementType addend) {
    return is_fp8(factor) && addend == ElementType::f32 ? ElementType::bf16 : addend;
}

bool is_fused(const ProbeInput& input) {
    return input.word("epilogue") != "none" || has_scales(input) || has_fp8_result(input) ||
           has_i8_result(input) || is_vector("alpha", input);
}

Argument fusion_attributes() {
    return {set_fusion_attributes, fusion_parameters(), fusion_operands()};
}

Routine with_fusion_rules(Routine routine) {
    const auto implies = [](Condition given, Condition needed) {
        return [given = std::move(given), needed = std::move(needed)](const ProbeInput& in) {
            return !given(in) || needed(in);
        };
    };
    const Condition has_epilogue = std::not_fn(equals("epilogue", "none"));
    const Condition has_vector = [](const ProbeInput& in) { return is_vector("alpha", in); };
    const Condition has_many_scales = [](const ProbeInput& in) {
        return std::max(scale_mode_of("a_scale", in), scale_mode_of("b_scale", in)) >
               ScaleMode::tensor;
    };
    return routine
        .require(implies(has_scales, has_fp8_factors),
                 "only a product of FP8 has scales or a maximum")
        .require(implies(is_set("fast_accum"), has_fp8_factors), "'fast_accum' is for FP8")
        .require(
            [](const ProbeInput& in) {
                return writes_fp8_aux(in) || !(in.flag("aux_scale") || in.flag("aux_amax"));
            },
            "'aux_scale' and 'aux_amax' are for a GELU that writes an 'aux_type' of e4m3")
        .require(implies(has_epilogue, both(has_floating_type, std::not_fn(is_complex))),
                 "cuBLASLt has no epilogue for i8 or a complex type")
        .require(implies(std::not_fn(has_floating_type),
                         [](const ProbeInput& in) {
                             return gemm_result_type(in) == ElementType::f32 ||
                                    (in.is_whole("alpha") && in.is_whole("beta"));
                         }),
                 "a result in integers is checked only with a whole alpha and beta")
        .require(implies(has_epilogue, equals("order", "col")), "an epilogue needs the order col")
        .require(implies(has_vector, equals("order", "col")),
                 "a vector of alphas is checked only in the order col")
        .require(implies(equals("pointer_mode", "alpha_vector_beta_zero"), ignores_output),
                 "that 'pointer_mode' needs a 'beta' of 0")
        .require(implies(has_many_scales, no_more_than("batch", 1)),
                 "the manual gives no layout for a batch of scales by row or block")
        .require(implies(sums_a_factor, std::not_fn([=](const ProbeInput& in) {
                             return has_scales(in) || has_vector(in);
                         })),
                 "the manual does not say how scales or a vector of alphas enter bgrada and bgradb")
        .require(
            [](const ProbeInput& in) {
                return epilogue_of(in).bias != BiasUse::sum_of_result ||
                       in.word("c_storage") != "broadcast";
            },
            "the gradient of a bias is not checked with a C that is broadcast")
        .require(
            implies(both(sums_a_factor, equals("compute_type", "f16")), no_more_than("k", 1024)),
            "a sum of bgrada or bgradb is exact in f16 only for a 'k' of up to 1,024")
        .documented_if(both(has_documented_scales, has_documented_epilogue));
}

} // namespace culimit::routines
