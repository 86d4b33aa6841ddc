// Values with no formula for the result: each is a hash of its row, column and batch.
#pragma once

#include "cell_hash.cuh"

namespace culimit {

// Longer than any operand.
inline constexpr u64 kNoPeriod = u64{1} << 62;

struct AxisPeriods {
    Divider rows;
    Divider columns;
    Divider batches;
};

CULIMIT_FUNCTION Cell in_first_period(const AxisPeriods& periods, const Cell& cell) {
    return {cell.inside, residue(cell.row, periods.rows), residue(cell.column, periods.columns),
            residue(cell.batch, periods.batches), cell.imaginary};
}

// Which stored elements are those of a matrix's diagonal.
enum class DiagonalAt { none, all, full, band };

// Its elements are real, as those of a Hermitian matrix must be.
struct Diagonal {
    DiagonalAt at = DiagonalAt::none;
    // The rows of a full matrix.
    u64 count = 0;
    // Its row in the first column. In a full matrix it runs on from the last row to the first.
    u64 row = 0;
    // Unless this is 0, an element is least + step * column + spread * (a number from 0 to 1).
    double least = 0;
    double step = 0;
    double spread = 0;
};

CULIMIT_FUNCTION bool is_on(const Diagonal& diagonal, const Cell& cell) {
    switch (diagonal.at) {
    case DiagonalAt::full:
        return cell.column < diagonal.count &&
               (cell.row == cell.column + diagonal.row ||
                cell.row + diagonal.count == cell.column + diagonal.row);
    case DiagonalAt::band:
        return cell.row == diagonal.row;
    default:
        return diagonal.at == DiagonalAt::all;
    }
}

enum class SeededKind {
    // From half of `largest` up to it, with either sign.
    real,
    // From 1 to `largest`, with either sign.
    whole,
    // Nearly normal, with a standard deviation of 1.
    normal,
    // LAPACK's row interchanges: from the element's own row to row `largest`, counted from 1.
    pivot,
    // All bits set, which is a NaN, or -1.
    poison
};

struct Seeded {
    SeededKind kind;
    double largest;
    u64 salt;
    AxisPeriods periods;
    Diagonal diagonal = {};
    // Rows outside this range are 0, as are the ends of a tridiagonal matrix's outer diagonals.
    u64 first_row = 0;
    u64 end_row = kNoIndex;
};

// Every product here is exact, so a GPU and a CPU agree whether or not they fuse it with a sum.
CULIMIT_FUNCTION double seeded_at(const Seeded& values, const Cell& own) {
    const Cell cell = in_first_period(values.periods, own);
    const u64 hash = hash_of(values.salt, cell);
    if (values.kind == SeededKind::pivot) {
        return static_cast<double>(1 + own.row +
                                   high_product(hash, static_cast<u64>(values.largest) - own.row));
    }
    const double share = static_cast<double>(hash >> 42) * 0x1p-22;
    const Diagonal& diagonal = values.diagonal;
    const bool is_on_diagonal = is_on(diagonal, cell);
    if (cell.row < values.first_row || cell.row >= values.end_row ||
        (is_on_diagonal && cell.imaginary)) {
        return 0;
    }
    if (is_on_diagonal && diagonal.least != 0) {
        return diagonal.least + diagonal.step * static_cast<double>(cell.column) +
               diagonal.spread * share;
    }
    if (values.kind == SeededKind::normal) {
        const u64 sum = (hash & 0xfffff) + (hash >> 20 & 0xfffff) + (hash >> 44);
        return static_cast<double>(sum) * 0x1p-19 - 3;
    }
    const double magnitude =
        values.kind == SeededKind::whole
            ? static_cast<double>(1 + high_product(hash, static_cast<u64>(values.largest)))
            : values.largest * (0.5 + 0.5 * share);
    return (hash >> 20 & 1) != 0 ? -magnitude : magnitude;
}

} // namespace culimit
