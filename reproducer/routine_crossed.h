#pragma once

#include "routine_sparse.h"

// clang-format off
// The same matrix compressed along its other axis: the entries before a position, and the line of a band's entry j.
__device__ int64_t crossed_offset(Sparse a, int64_t at) {
    const int64_t past = max(at - a.first, 0L), shorter = a.band - a.lines % a.band;
    return past / a.band * a.lines + past % a.band * (a.lines / a.band) + max(past % a.band - shorter, 0L);
}
__device__ int64_t crossed_line(Sparse a, int64_t j) {
    const int64_t fewest = a.lines / a.band, shorter = a.band - a.lines % a.band, rest = j - shorter * fewest;
    return rest < 0 ? a.band - 1 - j / fewest + j % fewest * a.band
                    : a.band - 1 - shorter - rest / (fewest + 1) + rest % (fewest + 1) * a.band;
}
// clang-format on
