// A sparse matrix with the same number of entries in each row.
#pragma once

#include "cell.cuh"
#include "divider.cuh"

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

// The entries of a column have one number in their rows, which are a band apart.
struct BandPlace {
    u64 entry;
    u64 first_row;
};

// For a column that is in a band.
CULIMIT_FUNCTION BandPlace band_place(const SparseColumns& columns, u64 column) {
    u64 in_band = column - columns.first_column;
    const u64 entry = take_multiples(in_band, columns.band);
    return {entry, columns.band.divisor - 1 - in_band};
}

CULIMIT_FUNCTION i64 whole_at(const SparseColumns& columns, const Cell& cell) {
    return static_cast<i64>(column_of(columns, cell.row, cell.column));
}

} // namespace culimit
