#pragma once

#include "routine_random.h"

// clang-format off
// The real or imaginary part of a chirp x[t] = exp(i pi t (t + c) / n), or of its transform over sqrt(n), which is
// exp(i pi (n - (c - 2k)^2) / 4n). Each dimension gives one such factor. A `turn` of -1 mirrors the index.
__device__ double chirp(bool is_transform, int64_t n, int64_t n2, int64_t n3, uint64_t seed, int64_t i, int64_t j,
                        int part, int turn = 1) {
    const int64_t lengths[] = {n, n2, n3}, places[] = {i, j % n2, j / n2}, points = n * n2 * n3;
    int64_t phase = 0;
    for (int64_t axis = 0; axis < 3; ++axis) {
        const __int128 length = lengths[axis], t = (length + turn * places[axis]) % length;
        const __int128 c = length % 2 + 2 * __umul64hi(mix(seed + (axis << 40)), length), d = c - 2 * t;
        phase += points / length * (is_transform ? 9 * length - d * d % (8 * length) : 4 * t * (t + c) % (8 * length));
    }
    return -cospi(double(phase % (8 * points) - (4 + 2 * part) * points) / (4 * points));
}
// clang-format on
