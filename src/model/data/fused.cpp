#include "model/data/fused.h"

#include "model/data/product.h"

#include <cmath>

namespace culimit {
namespace {

constexpr double kLargestBias = 11;
// GELU bends between -4 and 4.
constexpr double kUnitBeforeGelu = 1.0 / 16;

// The largest power of two of which it is a multiple.
double lowest_bit(double value) {
    int exponent = 0;
    const auto significand =
        static_cast<u64>(std::ldexp(std::frexp(std::abs(value), &exponent), 53));
    return std::ldexp(1.0, exponent - 53 + std::countr_zero(significand));
}

double highest_bit(double value) {
    return std::ldexp(1.0, std::ilogb(value));
}

// So that a term of the sum, an element of C and one of the bias are all of about one size.
FusedScalars scalars_by(double (&bit_of)(double), const FusedSpec& spec) {
    const double left_unit = spec.activation == Activation::gelu ? kUnitBeforeGelu : 1;
    const double unit = left_unit * bit_of(spec.alpha != 0 ? spec.alpha : spec.beta);
    return {spec.alpha, spec.beta, left_unit, spec.beta != 0 ? unit / bit_of(spec.beta) : 1,
            spec.adds_bias ? unit : 0};
}

double largest_before_activation(const Fused& values) {
    const auto& [alpha, beta, left_unit, addend_unit, bias_unit] = values.scalars;
    return std::abs(alpha) * left_unit * static_cast<double>(largest_sum(values.terms)) +
           std::abs(beta) * addend_unit * static_cast<double>(values.addend.values.period.divisor) +
           bias_unit * kLargestBias;
}

// What one term adds at least, or without any an element of C.
double smallest_term(const Fused& values) {
    const FusedScalars& of = values.scalars;
    return std::abs(of.alpha != 0 ? of.alpha * of.left_unit : of.beta * of.addend_unit);
}

void require_range(std::string_view what, double smallest, double largest, ElementType type) {
    const bool fits =
        is_floating(type)
            ? smallest >= smallest_normal(type) && largest <= largest_value(type)
            : smallest >= 1 && largest <= static_cast<double>(traits_of(type).largest_whole);
    if (!fits) {
        throw ValueError(formatted("with this alpha and beta, {} would run from {:.3g} to {:.3g}, "
                                   "which {} does not hold",
                                   what, smallest, largest, name_of(type)));
    }
}

// A kernel may multiply each term by alpha, and so round each.
double error_of_terms(const FusedSpec& spec, const Fused& values) {
    const double roundoff = roundoff_of(part_of(spec.sum_type));
    const auto largest = static_cast<double>(largest_strided_sum(values.terms));
    if (spec.alpha == 0 ||
        std::abs(spec.alpha) / lowest_bit(spec.alpha) * largest * roundoff <= 1) {
        return 0;
    }
    const double in_terms = static_cast<double>(spec.terms) * roundoff *
                            static_cast<double>(largest_sum(values.terms)) / 2;
    if (in_terms > 0.5) {
        throw ValueError(formatted(
            "with this alpha, rounding in {} could hide one of {}; a power of two is exact",
            name_of(spec.sum_type), counted(spec.terms, "term")));
    }
    return in_terms * smallest_term(values);
}

} // namespace

Fused fused_product(const FusedSpec& spec) {
    if (spec.alpha == 0 && spec.beta == 0) {
        throw ValueError("with an alpha and a beta of 0 no operand would show in the result");
    }
    const Balanced whole = richest_balanced(spec.terms, spec.salt);
    Fused values{FusedPart::result, whole.terms, whole.addend, scalars_by(lowest_bit, spec)};
    values.epilogue.activation = spec.activation;
    const ElementTraits& traits = traits_of(spec.addend_type);
    // A part of a complex result is up to seven times its whole number.
    const double widest = static_cast<double>(std::min<u64>(traits.largest_whole, u64{1} << 31)) /
                          (traits.is_complex ? 16 : 1);
    const double unit =
        values.scalars.left_unit * lowest_bit(spec.alpha != 0 ? spec.alpha : spec.beta);
    if (!is_floating(spec.addend_type)) {
        values.scalars.addend_unit = 1;
    } else if (largest_before_activation(values) > widest * unit ||
               error_of_terms(spec, values) != 0) {
        // A sum that is split may be rounded to C's type part by part.
        constexpr double kRoundings = 4;
        constexpr double kLeastError = 0x1p-16;
        values.scalars = scalars_by(highest_bit, spec);
        values.errors.of_sum =
            error_of_terms(spec, values) +
            largest_before_activation(values) *
                std::max(kRoundings * roundoff_of(spec.addend_type), kLeastError);
    }
    values.errors.of_addition = spec.sum_type == ElementType::f16 ? 0x1p-8 : 0;
    const FusedScalars& scalars = values.scalars;
    const auto largest_addend = static_cast<double>(values.addend.values.period.divisor);
    // A scale may double C.
    require_range("C", scalars.addend_unit, 2 * largest_addend * scalars.addend_unit,
                  spec.addend_type);
    if (spec.adds_bias) {
        require_range("the bias", scalars.bias_unit, kLargestBias * scalars.bias_unit,
                      spec.bias_type);
    }
    return values;
}

double output_scale(const Fused& result) {
    return 0.5 / highest_bit(smallest_term(result));
}

Fused stored_as(Fused values, FusedPart part, ElementType type, double factor) {
    values.part = part;
    values.factor = factor;
    if (part == FusedPart::result || part == FusedPart::aux) {
        // The slope of GELU reaches 1.13.
        const double growth = values.epilogue.activation == Activation::dgelu ? 1.2 : 1;
        require_range("the result", smallest_term(values) * factor,
                      growth * largest_before_activation(values) * factor, type);
    }
    const bool bends = values.epilogue.activation == Activation::gelu ||
                       values.epilogue.activation == Activation::dgelu;
    const double whole_numbers =
        largest_before_activation(values) / lowest_bit(smallest_term(values));
    const bool is_exact =
        values.errors.of_sum == 0 && (!bends || part == FusedPart::aux) &&
        (part != FusedPart::sum_of_result ? 1 : static_cast<double>(kFusedColumns) / 2) *
                whole_numbers <=
            static_cast<double>(traits_of(type).largest_whole);
    if (is_floating(type) && !is_exact) {
        values.errors.relative = roundoff_of(type);
        values.errors.absolute = roundoff_of(type) * smallest_normal(type);
    }
    return values;
}

Fused largest_magnitude(const Fused& values, FusedPart part, u64 batches) {
    // That of the rows, times that of the columns' factors.
    constexpr u64 kBatchPeriod = 5 * kFusedRows;
    Fused whole = values;
    whole.part = part;
    Bounded largest{0, 0};
    for (u64 batch = 0; batch < std::min(batches, kBatchPeriod); ++batch) {
        for (u64 column = 0; column < std::min(values.epilogue.columns, kFusedColumns); ++column) {
            for (u64 row = 0; row < std::min(values.epilogue.rows, kFusedRows); ++row) {
                const Bounded one = bounded_at(whole, {true, row, column, batch, false});
                largest = {std::max(largest.value, std::abs(one.value)),
                           std::max(largest.error, one.error)};
            }
        }
    }
    whole.part = FusedPart::constant;
    whole.factor = largest.value;
    whole.errors = {0, 0, largest.error != 0 ? roundoff_of(ElementType::f32) : 0, largest.error};
    return whole;
}

} // namespace culimit
