// c = a + b, each thread taking `per_thread` neighbouring elements.
#pragma once

#include "pack.cuh"

namespace culimit {

struct alignas(8) Float2 {
    float x;
    float y;
};

CULIMIT_FUNCTION Float2 operator+(Float2 left, Float2 right) {
    return {left.x + right.x, left.y + right.y};
}

// Without its bounds check the kernel gets a `bound` that no index reaches.
template <class T>
CULIMIT_FUNCTION void vector_add(const T* a, const T* b, T* c, u64 bound, u64 per_thread) {
    constexpr u64 kLanes = Pack<T>::kLanes;
    u64 index = (u64{blockIdx.x} * blockDim.x + threadIdx.x) * per_thread;
    const u64 end = index + per_thread < bound ? index + per_thread : bound;
    if (per_thread % kLanes == 0) {
        CULIMIT_KEEP_ROLLED
        for (; index + kLanes <= end; index += kLanes) {
            const Pack<T> left = pack_at(a + index);
            const Pack<T> right = pack_at(b + index);
            Pack<T> sum;
            for (u64 lane = 0; lane < kLanes; ++lane) {
                sum.lanes[lane] = static_cast<T>(left.lanes[lane] + right.lanes[lane]);
            }
            *reinterpret_cast<Pack<T>*>(c + index) = sum;
        }
    }
    CULIMIT_KEEP_ROLLED
    for (; index < end; ++index) {
        c[index] = static_cast<T>(a[index] + b[index]);
    }
}

#define CULIMIT_VECTOR_ADD(name, T)                                                            \
    extern "C" __global__ void name(const T* a, const T* b, T* c, u64 bound, u64 per_thread) { \
        vector_add(a, b, c, bound, per_thread);                                                \
    }

CULIMIT_VECTOR_ADD(vector_add_u8, u8)
CULIMIT_VECTOR_ADD(vector_add_i32, i32)
CULIMIT_VECTOR_ADD(vector_add_f32, float)
CULIMIT_VECTOR_ADD(vector_add_f64, double)
CULIMIT_VECTOR_ADD(vector_add_float2, Float2)

} // namespace culimit
