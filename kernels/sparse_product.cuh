// The product of the sparse matrix of sparse.cuh with a dense one. The values are those of
// product.cuh, with an entry's number in its row in the place of A's p.
#pragma once

#include "product.cuh"
#include "sparse.cuh"

namespace culimit {

struct SparseProduct {
    Periodic row_offsets;
    Periodic column_offsets;
    Periodic weights;
    SparseColumns columns;
    u64 per_row;
    Addend addend;
    i64 alpha;
    i64 beta;
    // Where it is not 0, the matrix has that many rows and is transposed.
    u64 transposed_rows = 0;
};

CULIMIT_FUNCTION i64 start_at(const SparseProduct& product, const Cell& cell) {
    return product.beta != 0 ? addend_at(product.addend, cell) : 0;
}

CULIMIT_FUNCTION u64 term_of(const SparseProduct& product, u64 row, u64 entry, u64 right_row,
                             u64 h) {
    return (periodic_at(product.row_offsets, row) + 1 + periodic_at(product.weights, entry)) *
           (h + 1 + periodic_at(product.weights, right_row));
}

CULIMIT_FUNCTION i64 whole_at(const SparseProduct& product, const Cell& cell) {
    const u64 h = periodic_at(product.column_offsets, cell.column);
    u64 sum = 0;
    if (product.transposed_rows == 0) {
        CULIMIT_KEEP_ROLLED
        for (u64 entry = 0; entry < product.per_row; ++entry) {
            sum +=
                term_of(product, cell.row, entry, column_of(product.columns, cell.row, entry), h);
        }
    } else if (cell.row >= product.columns.first_column) {
        const BandPlace place = band_place(product.columns, cell.row);
        CULIMIT_KEEP_ROLLED
        for (u64 row = place.first_row; row < product.transposed_rows;
             row += product.columns.band.divisor) {
            sum += term_of(product, row, place.entry, row, h);
        }
    }
    return product.alpha * static_cast<i64>(sum) + product.beta * start_at(product, cell);
}

} // namespace culimit
