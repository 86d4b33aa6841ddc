// A sparse matrix with the same number of entries in each row, and its product with a dense one.
// The values are those of product.cuh, with an entry's number in its row in the place of A's p.
#pragma once

#include "product.cuh"

namespace culimit {

// A row has one entry in each band of columns. The last band ends at the last column.
struct SparseColumns {
    Divider band;
    u64 first_column;
};

CULIMIT_FUNCTION u64 column_of(const SparseColumns& columns, u64 row, u64 entry) {
    return columns.first_column + (entry + 1) * columns.band.divisor - 1 -
           residue(row, columns.band);
}

CULIMIT_FUNCTION i64 whole_at(const SparseColumns& columns, const Cell& cell) {
    return static_cast<i64>(column_of(columns, cell.row, cell.column));
}

struct SparseProduct {
    Periodic row_offsets;
    Periodic column_offsets;
    Periodic weights;
    SparseColumns columns;
    u64 per_row;
    Addend addend;
    i64 alpha;
    i64 beta;
};

CULIMIT_FUNCTION i64 start_at(const SparseProduct& product, const Cell& cell) {
    return product.beta != 0 ? addend_at(product.addend, cell) : 0;
}

CULIMIT_FUNCTION i64 whole_at(const SparseProduct& product, const Cell& cell) {
    const u64 f = periodic_at(product.row_offsets, cell.row);
    const u64 h = periodic_at(product.column_offsets, cell.column);
    u64 sum = 0;
    CULIMIT_KEEP_ROLLED
    for (u64 entry = 0; entry < product.per_row; ++entry) {
        sum += (f + 1 + periodic_at(product.weights, entry)) *
               (h + 1 + periodic_at(product.weights, column_of(product.columns, cell.row, entry)));
    }
    return product.alpha * static_cast<i64>(sum) + product.beta * start_at(product, cell);
}

} // namespace culimit
