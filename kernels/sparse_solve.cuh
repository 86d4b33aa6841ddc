// A sparse triangular system whose solution is whole numbers. The diagonal holds powers of two, so
// every step of solving it is exact.
#pragma once

#include "cell_hash.cuh"

namespace culimit {

enum class SystemPart { indices, values, right_side, solution };

// The arrays hold a whole square matrix line by line, and a solver reads one triangle of it. A line
// has one entry in each band of positions, and one of them is on the diagonal.
struct SparseSystem {
    SystemPart part;
    u64 order;
    u64 per_line;
    Divider band;
    // Whether the triangle is the entries before the diagonal in each line.
    bool is_before_diagonal;
    bool has_unit_diagonal;
    // Whether the lines are the columns of the system's matrix, and not its rows.
    bool lines_are_columns;
    i64 alpha;
    u64 salt;
};

CULIMIT_FUNCTION u64 position_of(const SparseSystem& system, u64 line, u64 entry) {
    const bool is_past_bands = line >= system.per_line * system.band.divisor;
    return is_past_bands && entry + 1 == system.per_line
               ? line
               : entry * system.band.divisor + residue(line, system.band);
}

CULIMIT_FUNCTION u64 stored_value(const SparseSystem& system, u64 line, u64 position) {
    return line == position ? u64{1} << small_number(system.salt, line, position, 2)
                            : small_number(system.salt, line, position, 7);
}

CULIMIT_FUNCTION u64 unknown_at(const SparseSystem& system, u64 row, u64 column) {
    return small_number(~system.salt, row, column, 61);
}

// A row and a column of the matrix meet only where their numbers have the same remainder by a band.
CULIMIT_FUNCTION u64 right_side_at(const SparseSystem& system, const Cell& cell) {
    u64 sum = unknown_at(system, cell.row, cell.column) *
              (system.has_unit_diagonal ? 1 : stored_value(system, cell.row, cell.row));
    CULIMIT_KEEP_ROLLED
    for (u64 other = residue(cell.row, system.band); other < system.order;
         other += system.band.divisor) {
        const u64 line = system.lines_are_columns ? other : cell.row;
        const u64 position = system.lines_are_columns ? cell.row : other;
        const u64 entry = quotient(position, system.band);
        if (position != line && (position < line) == system.is_before_diagonal &&
            entry < system.per_line && position_of(system, line, entry) == position) {
            sum += stored_value(system, line, position) * unknown_at(system, other, cell.column);
        }
    }
    return sum;
}

CULIMIT_FUNCTION i64 whole_at(const SparseSystem& system, const Cell& cell) {
    if (system.part == SystemPart::solution) {
        return system.alpha * static_cast<i64>(unknown_at(system, cell.row, cell.column));
    }
    const u64 position = position_of(system, cell.row, cell.column);
    return static_cast<i64>(system.part == SystemPart::indices ? position
                            : system.part == SystemPart::values
                                ? stored_value(system, cell.row, position)
                                : right_side_at(system, cell));
}

} // namespace culimit
