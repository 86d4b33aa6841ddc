#pragma once

#include "routine_random.h"

// clang-format off
// A sparse matrix with one entry of each line in each band of positions.
struct Sparse {
    int64_t lines, band, first;
    uint64_t seed;
    __device__ int64_t value(int64_t line, int64_t entry) const { return from_1_to(127, bits(seed, line, entry)); }
    __device__ int64_t dense(int64_t line, int64_t at) const {
        return at >= first && line % band == band - 1 - (at - first) % band ? value(line, (at - first) / band) : 0;
    }
};
// clang-format on
