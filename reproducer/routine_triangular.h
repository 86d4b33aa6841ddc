#pragma once

#include "routine_random.h"

// clang-format off
// A sparse triangular system whose solution is whole numbers. The diagonal holds powers of two.
struct System {
    int64_t order, per_line, band;
    bool is_before_diagonal, has_unit_diagonal, lines_are_columns;
    uint64_t seed;
    __device__ int64_t position(int64_t line, int64_t entry) const {
        return line >= per_line * band && entry + 1 == per_line ? line : entry * band + line % band;
    }
    __device__ int64_t value(int64_t line, int64_t at) const {
        return line == at ? 1 << from_1_to(2, bits(seed, line, at)) : from_1_to(7, bits(seed, line, at));
    }
    __device__ int64_t unknown(int64_t i, int64_t j) const { return from_1_to(61, bits(~seed, i, j)); }
    __device__ int64_t right_side(int64_t i, int64_t j) const {
        int64_t sum = unknown(i, j) * (has_unit_diagonal ? 1 : value(i, i));
        for (int64_t other = i % band; other < order; other += band) {
            const int64_t line = lines_are_columns ? other : i, at = lines_are_columns ? i : other;
            if (at != line && (at < line) == is_before_diagonal && at / band < per_line && position(line, at / band) == at)
                sum += value(line, at) * unknown(other, j);
        }
        return sum;
    }
};
// clang-format on
