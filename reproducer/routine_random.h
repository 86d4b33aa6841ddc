#pragma once

// clang-format off
// Random bits for an element, and what is made of them.
__device__ uint64_t mix(uint64_t x) { return x *= 0x9e3779b97f4a7c15, x ^ x >> 32; }
__device__ uint64_t bits(uint64_t seed, int64_t i, int64_t j, int64_t b = 0, int part = 0) {
    return mix(mix(mix(mix(seed + b) + j) + 2 * i + part));
}
__device__ int64_t from_1_to(int64_t largest, uint64_t r) { return 1 + __umul64hi(r, largest); }
// clang-format on
