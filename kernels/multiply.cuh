// C = scale A B by fused multiply-adds, for a burn with no cuBLAS. A term's lines are neighbours,
// and a block of 16 x 16 threads makes one tile.
#pragma once

#include "circulant.cuh"
#include "pack.cuh"

namespace culimit {

template <class T>
CULIMIT_FUNCTION void multiply(const T* __restrict__ a, const T* __restrict__ b, T* __restrict__ c,
                               const Circulant& product, T scale) {
    constexpr u32 kLanes = Pack<T>::kLanes;
    constexpr u32 kLines = kBurnTile / kTileThreads;
    // A thread's packs lie this far apart, so that its neighbours' lie beside each.
    constexpr u32 kSpread = kTileThreads * kLanes;
    constexpr u64 kTermsAhead = 16;
    const u32 row = blockIdx.x * kBurnTile + threadIdx.x * kLanes;
    const u32 column = blockIdx.y * kBurnTile + threadIdx.y * kLanes;
    T sums[kLines][kLines] = {};
    CULIMIT_UNROLL_BY_4
    for (u64 term = 0; term < product.terms; ++term) {
        Pack<T> left[kLines / kLanes];
        Pack<T> right[kLines / kLanes];
        CULIMIT_UNROLL
        for (u32 at = 0; at < kLines / kLanes; ++at) {
            left[at] = pack_at(a + term * product.rows.count + row + u64{at} * kSpread);
            right[at] = pack_at(b + term * product.columns.count + column + u64{at} * kSpread);
        }
        // One thread for each 32 bytes of the tile's lines, some terms ahead.
        if (const u32 line = (threadIdx.y % 8 * kTileThreads + threadIdx.x) * 2 * kLanes;
            line < kBurnTile) {
            const u64 ahead = (term + kTermsAhead) & (product.terms - 1);
            prefetch(threadIdx.y < 8
                         ? a + ahead * product.rows.count + u64{blockIdx.x} * kBurnTile + line
                         : b + ahead * product.columns.count + u64{blockIdx.y} * kBurnTile + line);
        }
        CULIMIT_UNROLL
        for (u32 at = 0; at < kLines * kLines; ++at) {
            const u32 i = at % kLines;
            const u32 j = at / kLines;
            sums[j][i] += left[i / kLanes].lanes[i % kLanes] * right[j / kLanes].lanes[j % kLanes];
        }
    }
    CULIMIT_UNROLL
    for (u32 at = 0; at < kLines * kLines; ++at) {
        const u32 i = at % kLines;
        const u32 j = at / kLines;
        c[u64{column + j / kLanes * kSpread + j % kLanes} * product.rows.count + row +
          u64{i / kLanes} * kSpread + i % kLanes] = scale * sums[j][i];
    }
}

#define CULIMIT_MULTIPLY(name, T)                                                      \
    extern "C" __global__ void name(const T* __restrict__ a, const T* __restrict__ b,  \
                                    T* __restrict__ c, Circulant product, i32 scale) { \
        multiply(a, b, c, product, static_cast<T>(scale));                             \
    }

CULIMIT_MULTIPLY(multiply_f32, float)
CULIMIT_MULTIPLY(multiply_f64, double)

} // namespace culimit
