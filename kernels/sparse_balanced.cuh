// The product of the sparse matrix of sparse.cuh with a dense one, in the terms of balanced.cuh.
#pragma once

#include "balanced.cuh"
#include "sparse.cuh"

namespace culimit {

struct SparseBalanced {
    ProductPart part;
    // Its count is that of the longest sum.
    Balance terms;
    SparseColumns columns;
    // Where it is not 0, the matrix has that many rows and is transposed.
    u64 transposed_rows = 0;
    Addend addend = {};
    i64 alpha = 0;
    i64 beta = 0;
};

CULIMIT_FUNCTION i64 start_at(const SparseBalanced& values, const Cell& cell) {
    return values.beta != 0 ? addend_at(values.addend, cell) : 0;
}

// Of the sum for that row of the result.
CULIMIT_FUNCTION u64 term_count(const SparseBalanced& values, u64 row) {
    if (values.transposed_rows == 0) {
        return values.terms.count;
    }
    const Divider& band = values.columns.band;
    return row < values.columns.first_column
               ? 0
               : quotient(values.transposed_rows + band.divisor - 1 -
                              band_place(values.columns, row).first_row,
                          band);
}

// A row of the dense factor belongs to the term of its band, and has a sign of its own.
CULIMIT_FUNCTION i64 whole_at(const SparseBalanced& values, const Cell& cell) {
    const Balance& terms = values.terms;
    const SparseColumns& columns = values.columns;
    const bool is_transposed = values.transposed_rows != 0;
    if (values.part == ProductPart::result) {
        return values.alpha * balanced_sum(terms, cell, term_count(values, cell.row)) +
               values.beta * start_at(values, cell);
    }
    if (values.part == ProductPart::right) {
        const u64 first = is_transposed ? 0 : columns.first_column;
        const u64 term = cell.row < first ? 0 : quotient(cell.row - first, columns.band);
        return sign_at(terms, cell.row) * right_term(terms, cell.column, term);
    }
    const u64 column = column_of(columns, cell.row, cell.column);
    return is_transposed ? sign_at(terms, cell.row) *
                               left_term(terms, column, quotient(cell.row, columns.band))
                         : sign_at(terms, column) * left_term(terms, cell.row, cell.column);
}

} // namespace culimit
