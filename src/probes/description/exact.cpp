#include "probes/description/exact.h"

namespace culimit::routines {
namespace {

bool is_transposed(const FactorName& factor, const CallBuilder& call) {
    return factor.is_transposed && factor.is_transposed(call.input);
}

PositiveProduct one_term_into(const PlacedOperand& out, i64 beta, const CallBuilder& call) {
    const ProductSpec spec = product_into(out, 1, out.type, 1, beta, call);
    const std::optional<PositiveProduct> values = positive_product(spec);
    if (!values) {
        refuse_inexact(spec);
    }
    return *values;
}

struct ProductOperands {
    FactorName left;
    FactorName right;
    std::string_view out;
    std::string_view addend;
};

// `steps` are those of `out`.
template <class Left, class Out>
void hold_product(const ProductOperands& of, Left left, Left right, Out out,
                  BatchSteps& (*steps)(Out&), CallBuilder& call) {
    PlacedOperand& a = call.operand(of.left.operand);
    left.terms_are_rows = is_transposed(of.left, call);
    a.hold(left, stored_unit(of.left, kLeftUnit, call));
    steps(out).left = a.is_shared ? 0 : 1;
    if (PlacedOperand* const b = call.find_operand(of.right.operand)) {
        right.terms_are_rows = !is_transposed(of.right, call);
        b->hold(right, stored_unit(of.right, kRightUnit, call));
        steps(out).right = b->is_shared ? 0 : 1;
    }
    if (PlacedOperand* const c = call.find_operand(of.addend)) {
        set_apart(out.addend, *c, call);
        c->hold(Product{.addend = out.addend, .beta = 1}, kProductUnit);
    }
    PlacedOperand& result = call.operand(of.out);
    Content<Out> content =
        result.content_with(out, of.right.operand.empty() ? kLeftUnit : kProductUnit);
    content.poison_is_nan = true;
    content.is_rounded = call.plan.routine().promise == Promise::precision;
    result.content = content;
}

} // namespace

ProductSpec product_into(const PlacedOperand& out, u64 terms, ElementType factor_type, i64 alpha,
                         i64 beta, const CallBuilder& call) {
    const u64 batch = extent_in(out.described.batch, call);
    return {checked_multiply(extent_in(out.described.rows, call), batch),
            checked_multiply(extent_in(out.described.columns, call), batch),
            terms,
            factor_type,
            out.type,
            alpha,
            beta,
            call.input.salt,
            call.plan.routine().promise == Promise::precision};
}

ComplexUnit stored_unit(const FactorName& name, ComplexUnit unit, CallBuilder& call) {
    const bool is_conjugated = name.is_always_conjugated ||
                               (call.input.has(kConjugate) && call.input.flag(kConjugate) &&
                                (is_transposed(name, call) ||
                                 call.operand(name.operand).described.is_transposed(call.input)));
    return {unit.real, is_conjugated ? -unit.imaginary : unit.imaginary};
}

void set_apart(Addend& values, const PlacedOperand& addend, const CallBuilder& call) {
    values.in_place = false;
    values.batch_step = addend.is_shared ? 0 : 1;
    if (addend.described.is_broadcast(call.input)) {
        (addend.shape.view.row_major ? values.row_step : values.column_step) = 0;
    }
}

void plant_nans(const FactorName& left, const FactorName& right, PlacedOperand& result,
                CallBuilder& call) {
    const u64 last_row = extent_in(result.described.rows, call) - 1;
    const u64 last_column = extent_in(result.described.columns, call) - 1;
    const u64 last_term = extent_in(call.plan.routine().sizes.terms, call) - 1;
    result.nans.are_whole_lines = true;
    // Where the result has one row, or one column, a NaN in that would hide the other.
    if (last_row != 0 || last_column == 0) {
        call.operand(left.operand).nans = is_transposed(left, call) ? NanCells{last_term, last_row}
                                                                    : NanCells{last_row, last_term};
        result.nans.row = last_row;
    }
    if (last_column != 0) {
        call.operand(right.operand).nans = {0, last_column};
        result.nans.column = last_column;
    }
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
    return [alpha = std::move(alpha), beta = std::move(beta),
            of = ProductOperands{std::move(left), std::move(right), out, addend}](
               CallBuilder& call) {
        const PlacedOperand& a = call.operand(of.left.operand);
        RoutineSubject& subject = call.plan.routine();
        subject.sizes.terms = is_transposed(of.left, call) ? a.described.rows : a.described.columns;
        const ProductSpec spec =
            product_into(call.operand(of.out), extent_in(subject.sizes.terms, call), a.type,
                         alpha.in(call.input), beta.in(call.input), call);
        if (const std::optional<PositiveProduct> values = positive_product(spec)) {
            hold_product(
                of, values->left, values->right, values->out,
                +[](Product& own) -> BatchSteps& { return own.steps; }, call);
        } else if (const std::optional<Balanced> sum = balanced_product(spec);
                   sum && !spec.is_rounded) {
            hold_product(
                of, Balanced{ProductPart::left, sum->terms},
                Balanced{ProductPart::right, sum->terms}, *sum,
                +[](Balanced& own) -> BatchSteps& { return own.terms.steps; }, call);
        } else {
            refuse_inexact(spec);
        }
        if (!of.right.operand.empty()) {
            subject.terms_covered = spec.terms;
        }
        if (subject.promise == Promise::nan_input) {
            plant_nans(of.left, of.right, call.operand(of.out), call);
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
        Product values = one_term_into(result, factor, call).out;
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
        x.hold(Peak{one_term_into(x, 0, call).left.offsets, call.input.size(position), is_least});
        call.operand(result).hold(Ramp{call.input.number(position) + 1, 0});
    };
}

} // namespace culimit::routines
