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
        constexpr u64 kMostTerms = 2 * kMostPerRow;
        const SparseColumns columns = hold_structure(matrix, call);
        const u64 per_row = call.input.size("per_row");
        const u64 scattered = lines_are_rows(call.input) ? 0 : extent_in(matrix.lines(), call);
        const u64 terms = scattered != 0 ? ceil_div(scattered, columns.band.divisor) : per_row;
        if (terms > kMostTerms) {
            throw ValueError(
                formatted("an element of the result would have {}, and {} are the most "
                          "that are checked; lower 'per_row' or lengthen the result",
                          counted(terms, "term"), kMostTerms));
        }
        PlacedOperand& values = call.operand("values");
        PlacedOperand& result = call.operand(out);
        // Made for twice the most terms, so that any pairing of weights is exact and none is 0.
        const ExactProduct dense =
            product_into(result, scattered != 0 ? 2 * kMostTerms : kMostTerms, values.type,
                         call.input.number("alpha"), call.input.number("beta"), call);
        values.hold(dense.left);
        call.operand(right).hold(dense.right, kRightUnit);
        result.hold(SparseProduct{dense.left.offsets, dense.right.offsets, dense.left.terms.weights,
                                  columns, per_row, dense.out.addend, dense.out.alpha,
                                  dense.out.beta, scattered},
                    kProductUnit);
        call.plan.routine().terms_covered = terms;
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
