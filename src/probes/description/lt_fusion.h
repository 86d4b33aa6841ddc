// What cublasLtMatmul does besides the product: its epilogues, and the scales of FP8.
#pragma once

#include "probes/description/cublas.h"

namespace culimit::routines {

// What the bias vector is to an epilogue.
enum class BiasUse { none, added, sum_of_result, sum_of_left, sum_of_right };

struct Epilogue {
    // As the parameter "epilogue" has it.
    std::string_view name;
    Constant constant;
    Activation activation = Activation::none;
    BiasUse bias = BiasUse::none;
    // Then the forward pass writes "mask" or "aux", and the backward pass reads it.
    bool has_aux = false;

    bool has_mask() const {
        return has_aux && (activation == Activation::relu || activation == Activation::drelu);
    }
    bool is_backward() const {
        return activation == Activation::drelu || activation == Activation::dgelu;
    }
};

std::span<const Epilogue> all_epilogues();
const Epilogue& epilogue_of(const ProbeInput& input);

// `parameter` is "a_scale" or "b_scale".
ScaleMode scale_mode_of(std::string_view parameter, const ProbeInput& input);

// The type of the bias, and of the auxiliary matrix, where a call names none.
ElementType usual_bias_type(ElementType factor, ElementType addend);

// Whether it has an epilogue, a scale, a maximum, an FP8 result or scalars on the device.
bool is_fused(const ProbeInput& input);

// No argument. It sets the attributes of the operation, and adds their parameters and the operands
// "bias", "mask", "aux", "a_scale", "b_scale", "c_scale", "d_scale", "aux_scale", "amax" and
// "aux_amax", each where the call has it.
Argument fusion_attributes();

// With what the manual requires of those.
Routine with_fusion_rules(Routine routine);

} // namespace culimit::routines
