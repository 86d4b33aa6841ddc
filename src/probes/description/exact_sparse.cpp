#include "probes/description/exact_sparse.h"

#include "probes/description/exact.h"

namespace culimit::routines {
namespace {

u64 band_of(u64 positions, const ProbeInput& input) {
    if (input.size("per_row") > positions) {
        throw ValueError(formatted("'per_row' cannot be more than the {} that a line has room for",
                                   with_commas(positions)));
    }
    return positions / input.size("per_row");
}

void hold_offsets(CallBuilder& call) {
    call.plan.routine().sizes.per_line = "per_row";
    call.operand("row_offsets")
        .hold(Ramp{0, format_of(call.input) == "coo" ? 1 : call.input.number("per_row")});
}

SparseColumns hold_structure(const SparseMatrix& matrix, CallBuilder& call) {
    const u64 positions = extent_in(matrix.positions(), call);
    const SparseColumns columns{divider(band_of(positions, call.input)),
                                positions % call.input.size("per_row")};
    call.plan.routine().sizes.lines = matrix.lines();
    call.plan.routine().sizes.positions = matrix.positions();
    hold_offsets(call);
    call.operand("columns").hold(columns);
    return columns;
}

SparseForms hold_values(const SparseMatrix& matrix, CallBuilder& call) {
    const SparseForms forms{SparseForm::values, hold_structure(matrix, call),
                            extent_in(matrix.lines(), call), call.input.salt};
    call.operand("values").hold(forms);
    return forms;
}

SparseForms in_form(SparseForms forms, SparseForm form) {
    forms.form = form;
    return forms;
}

struct SparseFactors {
    PlacedOperand& values;
    PlacedOperand& right;
    PlacedOperand& result;
    SparseColumns columns;
    // As SparseProduct::transposed_rows.
    u64 scattered;
};

bool hold_positive(const SparseFactors& of, ProductSpec spec, u64 per_row) {
    // A thread of the check adds up the terms of its element one by one.
    const u64 most_terms = spec.is_rounded ? kMostPerProductRow : 2 * kMostPerRow;
    if (spec.terms > most_terms) {
        return false;
    }
    // Made for more, so that it is exact even where every term has the largest weight.
    spec.terms = 3 * spec.terms + 7;
    const std::optional<PositiveProduct> dense = positive_product(spec);
    if (!dense) {
        return false;
    }
    of.values.hold(dense->left);
    const Factor& right = dense->right;
    of.right.hold(right, kRightUnit);
    Content<SparseProduct> result = of.result.content_with(
        SparseProduct{dense->left.offsets, right.offsets, right.terms.weights, of.columns, per_row,
                      dense->out.addend, spec.alpha, spec.beta, of.scattered},
        kProductUnit);
    result.is_rounded = spec.is_rounded;
    of.result.content = result;
    return true;
}

bool hold_balanced(const SparseFactors& of, const ProductSpec& spec) {
    const std::optional<Balanced> sum = spec.is_rounded ? std::nullopt : balanced_product(spec);
    if (sum) {
        of.values.hold(SparseBalanced{ProductPart::left, sum->terms, of.columns, of.scattered});
        of.right.hold(SparseBalanced{ProductPart::right, sum->terms, of.columns, of.scattered},
                      kRightUnit);
        of.result.hold(SparseBalanced{ProductPart::result, sum->terms, of.columns, of.scattered,
                                      sum->addend, spec.alpha, spec.beta},
                       kProductUnit);
    }
    return sum.has_value();
}

} // namespace

ExactCheck sparse_structure(const SparseMatrix& matrix) {
    return [=](CallBuilder& call) { hold_structure(matrix, call); };
}

bool lines_are_rows(const ProbeInput& input) {
    return (format_of(input) == "csc") == input.flag("trans_a");
}

ExactCheck sparse_product(const SparseMatrix& matrix, std::string_view right,
                          std::string_view out) {
    return [=](CallBuilder& call) {
        const SparseColumns columns = hold_structure(matrix, call);
        const u64 scattered = lines_are_rows(call.input) ? 0 : extent_in(matrix.lines(), call);
        const u64 terms =
            scattered != 0 ? ceil_div(scattered, columns.band.divisor) : call.input.size("per_row");
        const SparseFactors factors{call.operand("values"), call.operand(right), call.operand(out),
                                    columns, scattered};
        const ProductSpec spec =
            product_into(factors.result, terms, factors.values.type, call.input.number("alpha"),
                         call.input.number("beta"), call);
        if (!hold_positive(factors, spec, call.input.size("per_row")) &&
            !hold_balanced(factors, spec)) {
            refuse_inexact(spec);
        }
        RoutineSubject& subject = call.plan.routine();
        subject.terms_covered = terms;
        if (subject.promise == Promise::nan_input) {
            const NanCells last{extent_in(matrix.lines(), call) - 1,
                                call.input.size("per_row") - 1};
            factors.values.nans = last;
            factors.result.nans = {scattered != 0 ? column_of(columns, last.row, last.column)
                                                  : last.row,
                                   kNoIndex, true};
        }
    };
}

ExactCheck sparse_solve(std::string_view right_side, std::string_view solution) {
    return [=](CallBuilder& call) {
        const ProbeInput& input = call.input;
        if (input.number("alpha") == 0) {
            throw ValueError("with an alpha of 0 the system would not show in the result");
        }
        const auto part = [&](SystemPart which) {
            return SparseSystem{which,
                                input.size("m"),
                                input.size("per_row"),
                                divider(band_of(input.size("m"), input)),
                                (input.word("uplo") == "lower") != (format_of(input) == "csc"),
                                input.word("diag") == "unit",
                                !lines_are_rows(input),
                                input.number("alpha"),
                                input.salt};
        };
        call.plan.routine().sizes.lines = call.plan.routine().sizes.positions = "m";
        hold_offsets(call);
        call.operand("columns").hold(part(SystemPart::indices));
        call.operand("values").hold(part(SystemPart::values), {});
        call.operand(right_side).hold(part(SystemPart::right_side));
        call.operand(solution).hold(part(SystemPart::solution));
    };
}

ExactCheck same_as_dense(const SparseMatrix& matrix, std::string_view dense) {
    return [=](CallBuilder& call) {
        call.operand(dense).hold(in_form(
            hold_values(matrix, call), format_of(call.input) == "csc" ? SparseForm::dense_by_columns
                                                                      : SparseForm::dense_by_rows));
    };
}

ExactCheck same_by_columns(const SparseMatrix& matrix) {
    return [=](CallBuilder& call) {
        const SparseForms forms = hold_values(matrix, call);
        call.operand("csc_values").hold(in_form(forms, SparseForm::crossed_values));
        call.operand("csc_offsets").hold(in_form(forms, SparseForm::crossed_offsets));
        call.operand("csc_rows").hold(in_form(forms, SparseForm::crossed_indices));
    };
}

} // namespace culimit::routines
