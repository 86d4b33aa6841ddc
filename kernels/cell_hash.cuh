// Random bits for an element.
#pragma once

#include "cell.cuh"
#include "divider.cuh"
#include "scramble.cuh"

namespace culimit {

CULIMIT_FUNCTION u64 hash_of(u64 salt, const Cell& cell) {
    const u64 of_line = scramble(scramble(salt + cell.batch) + cell.column);
    return scramble(scramble(of_line + 2 * cell.row + (cell.imaginary ? 1 : 0)));
}

// From 1 to `largest`.
CULIMIT_FUNCTION u64 small_number(u64 salt, u64 row, u64 column, u64 largest) {
    return 1 + high_product(hash_of(salt, {true, row, column, 0, false}), largest);
}

} // namespace culimit
