#include "probes/description/exact.h"

namespace culimit::routines {
namespace {

bool is_transposed(const FactorName& factor, const CallBuilder& call) {
    return factor.is_transposed && factor.is_transposed(call.input);
}

// An operand that the call conjugates is stored conjugated, so that the product stays the same.
void hold_factor(const FactorName& name, const Factor& values, ComplexUnit unit,
                 CallBuilder& call) {
    PlacedOperand& factor = call.operand(name.operand);
    const bool is_conjugated =
        name.is_always_conjugated ||
        (call.input.has(kConjugate) && call.input.flag(kConjugate) &&
         (is_transposed(name, call) || factor.described.is_transposed(call.input)));
    factor.hold(values, {unit.real, is_conjugated ? -unit.imaginary : unit.imaginary});
}

void hold_addend(PlacedOperand& addend, Product& result, const CallBuilder& call) {
    result.addend.in_place = false;
    if (addend.described.is_broadcast(call.input)) {
        (addend.shape.view.row_major ? result.addend.row_step : result.addend.column_step) = 0;
    }
    Product alone = result;
    alone.alpha = 0;
    alone.beta = 1;
    addend.hold(alone, kProductUnit);
}

} // namespace

ExactProduct product_into(const PlacedOperand& out, u64 terms, ElementType factor_type, i64 alpha,
                          i64 beta, const CallBuilder& call) {
    const u64 batch = extent_in(out.described.batch, call);
    return exact_product({checked_multiply(extent_in(out.described.rows, call), batch),
                          checked_multiply(extent_in(out.described.columns, call), batch), terms,
                          factor_type, out.type, alpha, beta, call.input.salt});
}

FactorName conjugate_transposed(const char* operand) {
    FactorName factor = transposed(operand);
    factor.is_always_conjugated = true;
    return factor;
}

FactorName transposed(const char* operand, std::string_view flag_name) {
    FactorName factor(operand);
    factor.is_transposed = [=](const ProbeInput& input) {
        return flag_name.empty() || input.flag(flag_name);
    };
    return factor;
}

ExactCheck product(Quantity alpha, FactorName left, FactorName right, Quantity beta,
                   std::string_view out, std::string_view addend) {
    return [alpha = std::move(alpha), left = std::move(left), right = std::move(right),
            beta = std::move(beta), out, addend](CallBuilder& call) {
        const PlacedOperand& a = call.operand(left.operand);
        PlacedOperand& result = call.operand(out);
        const bool a_is_transposed = is_transposed(left, call);
        const Quantity& length = a_is_transposed ? a.described.rows : a.described.columns;
        call.plan.routine().sizes.terms = length;
        const u64 terms = extent_in(length, call);
        ExactProduct values =
            product_into(result, terms, a.type, alpha.in(call.input), beta.in(call.input), call);
        values.left.terms_are_rows = a_is_transposed;
        hold_factor(left, values.left, kLeftUnit, call);
        if (!addend.empty()) {
            hold_addend(call.operand(addend), values.out, call);
        }
        result.hold(values.out, right.operand.empty() ? kLeftUnit : kProductUnit);
        if (!right.operand.empty()) {
            values.right.terms_are_rows = !is_transposed(right, call);
            hold_factor(right, values.right, kRightUnit, call);
            call.plan.routine().terms_covered = values.out.weights.count;
        }
    };
}

ExactCheck scaled(const Quantity& alpha, std::string_view out) {
    return [=](CallBuilder& call) {
        PlacedOperand& result = call.operand(out);
        const i64 factor = alpha.in(call.input);
        if (factor == 0 || factor == 1) {
            throw ValueError("scaling needs an alpha other than 0 or 1");
        }
        Product values = product_into(result, 1, result.type, 1, factor, call).out;
        values.alpha = 0;
        result.hold(values);
    };
}

ExactCheck extreme_magnitude(std::string_view vector, std::string_view position,
                             std::string_view result, bool is_least) {
    return [=](CallBuilder& call) {
        PlacedOperand& x = call.operand(vector);
        if (call.input.number(position) >= x.described.rows.in(call.input)) {
            throw ValueError(
                formatted("'{}' must be less than '{}'", position, x.described.rows.text()));
        }
        x.hold(Peak{product_into(x, 1, x.type, 1, 0, call).left.offsets, call.input.size(position),
                    is_least});
        call.operand(result).hold(Ramp{call.input.number(position) + 1, 0});
    };
}

} // namespace culimit::routines
