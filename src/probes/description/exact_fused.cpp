#include "probes/description/exact_fused.h"

#include "model/data/fused.h"
#include "probes/description/gemm_scalars.h"
#include "probes/description/lt_fusion.h"

namespace culimit::routines {
namespace {

bool suits_whole_numbers(std::string_view out, CallBuilder& call) {
    const ProbeInput& in = call.input;
    if (is_fused(in) || !in.is_whole("alpha") || !in.is_whole("beta") || in.number("alpha") == 0) {
        return false;
    }
    const ProductSpec spec = product_into(call.operand(out), 1, call.operand("A").type,
                                          in.number("alpha"), in.number("beta"), call);
    // A tolerance sees more than a result whose elements are all alike.
    const std::optional<Balanced> sum = balanced_product(spec);
    return spec.is_rounded || (sum && sum->terms.row_factors.period.divisor > 1);
}

void hold_scalars_on_device(CallBuilder& call) {
    for (const std::string_view name : {"alpha", "beta"}) {
        if (PlacedOperand* const scalar = call.find_operand(name)) {
            scalar->hold(Fused{.part = FusedPart::constant, .factor = call.input.real(name)}, {});
        }
    }
}

class FusedOperands {
public:
    FusedOperands(std::string_view out, ElementType scalar_type, CallBuilder& call)
        : call_(call), in_(call.input), epilogue_(epilogue_of(in_)), result_(call.operand(out)) {
        const PlacedOperand* const bias = call.find_operand("bias");
        values_ =
            fused_product({in_.size("k"), rounded_scalar("alpha", scalar_type, in_),
                           rounded_scalar("beta", scalar_type, in_), epilogue_.activation,
                           epilogue_.bias == BiasUse::added, scalar_type, call.operand("C").type,
                           bias != nullptr ? bias->type : result_.type, in_.salt});
        values_.terms.steps = {step_of("A"), step_of("B")};
        values_.terms.signs = epilogue_.bias == BiasUse::sum_of_left    ? TermSigns::summing_left
                              : epilogue_.bias == BiasUse::sum_of_right ? TermSigns::summing_right
                                                                        : TermSigns::hashed;
        values_.scales = {scale_mode_of("a_scale", in_), scale_mode_of("b_scale", in_),
                          in_.flag("c_scale") ? 0.5 : 1, is_vector("alpha", in_),
                          is_vector("beta", in_)};
        values_.epilogue = {epilogue_.activation, in_.size("m"), in_.size("n"), step_of("bias"),
                            step_of("mask") * step_of("aux")};
        if (out != "C") {
            set_apart(values_.addend, call.operand("C"), call);
            hold("C", part(FusedPart::addend), kProductUnit);
        }
    }

    void hold_inputs() {
        hold("A", part(FusedPart::left), stored_unit("A", kLeftUnit, call_));
        hold("B", part(FusedPart::right), stored_unit("B", kRightUnit, call_));
        hold("alpha", part(FusedPart::alpha));
        hold("beta", part(FusedPart::beta));
        hold("a_scale", part(FusedPart::left_scale));
        hold("b_scale", part(FusedPart::right_scale));
        hold("c_scale", part(FusedPart::constant, values_.scales.addend));
        hold("d_scale", part(FusedPart::constant, output_scale(values_)));
        hold("aux_scale", part(FusedPart::constant, output_scale(values_)));
        if (epilogue_.bias == BiasUse::added) {
            hold("bias", part(FusedPart::bias));
        }
        if (epilogue_.is_backward()) {
            hold("mask", part(FusedPart::mask_in));
            hold("aux", part(FusedPart::aux_in));
        }
    }

    void hold_outputs() {
        hold_output(result_.described.name, FusedPart::result, in_.flag("d_scale"));
        if (!epilogue_.is_backward()) {
            hold("mask", part(FusedPart::mask));
            hold_output("aux", FusedPart::aux, in_.flag("aux_scale"));
        }
        if (epilogue_.bias > BiasUse::added) {
            hold_output("bias",
                        epilogue_.bias == BiasUse::sum_of_result ? FusedPart::sum_of_result
                        : epilogue_.bias == BiasUse::sum_of_left ? FusedPart::sum_of_left
                                                                 : FusedPart::sum_of_right,
                        false);
        }
        for (const auto& [name, of] :
             {std::pair("amax", FusedPart::result), std::pair("aux_amax", FusedPart::aux)}) {
            if (in_.flag(name)) {
                hold(name, largest_magnitude(values_, of, in_.size("batch")));
            }
        }
    }

private:
    u64 step_of(std::string_view name) {
        const PlacedOperand* const operand = call_.find_operand(name);
        return operand != nullptr && operand->is_shared ? 0 : 1;
    }

    Fused part(FusedPart which, double factor = 1) const {
        Fused own = values_;
        own.part = which;
        own.factor = factor;
        return own;
    }

    // These two do nothing where the call has no such operand.
    void hold(std::string_view name, const Fused& values, ComplexUnit unit = {}) {
        if (PlacedOperand* const operand = call_.find_operand(name)) {
            Content<Fused> content = operand->content_with(values, unit);
            content.poison_is_nan = true;
            operand->content = content;
        }
    }

    void hold_output(std::string_view name, FusedPart which, bool has_scale) {
        if (const PlacedOperand* const operand = call_.find_operand(name)) {
            hold(name,
                 stored_as(values_, which, operand->type, has_scale ? output_scale(values_) : 1),
                 kProductUnit);
        }
    }

    CallBuilder& call_;
    const ProbeInput& in_;
    const Epilogue& epilogue_;
    PlacedOperand& result_;
    Fused values_{};
};

} // namespace

ExactCheck gemm_check(std::string_view out, const TypeRule& scalar_type) {
    return [=, whole = product("alpha", "A", "B", "beta", out, out != "C" ? "C" : "")](
               CallBuilder& call) {
        if (suits_whole_numbers(out, call)) {
            whole(call);
            hold_scalars_on_device(call);
            return;
        }
        RoutineSubject& subject = call.plan.routine();
        if (subject.promise == Promise::precision) {
            throw ValueError(
                "the promise precision needs a whole alpha, and no epilogue or vector");
        }
        subject.sizes.terms = "k";
        subject.terms_covered = call.input.real("alpha") != 0 ? call.input.size("k") : 0;
        FusedOperands operands(out, scalar_type(call.input), call);
        operands.hold_inputs();
        operands.hold_outputs();
        if (subject.promise == Promise::nan_input) {
            plant_nans("A", "B", call.operand(out), call);
        }
    };
}

bool gemm_passes_nan(const ProbeInput& input) {
    // The maximum of a NaN and 0 may be either.
    const Epilogue& epilogue = epilogue_of(input);
    return has_floating_type(input) && input.real("alpha") != 0 && !input.flag("amax") &&
           !epilogue.has_aux && epilogue.bias <= BiasUse::added &&
           epilogue.activation != Activation::relu;
}

} // namespace culimit::routines
