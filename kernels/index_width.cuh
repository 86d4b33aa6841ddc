// Stores or gathers one element per thread through an index of a chosen width.
#pragma once

#include "index_kind.cuh"
#include "pattern.cuh"

namespace culimit {

// The thread's index times `scale`, as code that uses this kind of index would come by it.
// Signed kinds wrap in unsigned arithmetic and are then converted, which is defined.
template <IndexKind Kind> CULIMIT_FUNCTION auto narrow_index(u64 true_index, u32 scale) {
    if constexpr (Kind == IndexKind::int32) {
        return static_cast<i32>((blockIdx.x * blockDim.x + threadIdx.x) * scale);
    } else if constexpr (Kind == IndexKind::uint32) {
        return (blockIdx.x * blockDim.x + threadIdx.x) * scale;
    } else if constexpr (Kind == IndexKind::int64) {
        return (i64{blockIdx.x} * i64{blockDim.x} + i64{threadIdx.x}) * i64{scale};
    } else if constexpr (Kind == IndexKind::uint64) {
        return (u64{blockIdx.x} * blockDim.x + threadIdx.x) * scale;
    } else if constexpr (Kind == IndexKind::mad24) {
        const i32 start = __mul24(static_cast<i32>(blockDim.x), static_cast<i32>(blockIdx.x));
        return static_cast<i32>((static_cast<u32>(start) + threadIdx.x) * scale);
    } else if constexpr (Kind == IndexKind::mul24) {
        return __mul24(static_cast<i32>(true_index * scale), 1);
    } else if constexpr (Kind == IndexKind::umul24) {
        return __umul24(static_cast<u32>(true_index * scale), 1);
    } else {
        return static_cast<i64>(static_cast<float>(true_index * scale));
    }
}

// With no `source` the value stored comes from `pattern`; with one it is gathered.
template <IndexKind Kind, class T>
CULIMIT_FUNCTION void access_by(T* out, const T* source, const Pattern& pattern, u64 index,
                                bool in_bytes) {
    const u32 scale = in_bytes ? sizeof(T) : 1;
    const auto narrow = narrow_index<Kind>(index, scale);
    // Were the comparison visible to it, the compiler could address through the true index.
    if (opaque(static_cast<i64>(narrow)) != static_cast<i64>(index * scale)) {
        return;
    }
    if (source != nullptr) {
        out[index] = in_bytes
                         ? *reinterpret_cast<const T*>(reinterpret_cast<const u8*>(source) + narrow)
                         : source[narrow];
    } else {
        T& target =
            in_bytes ? *reinterpret_cast<T*>(reinterpret_cast<u8*>(out) + narrow) : out[narrow];
        target = static_cast<T>(pattern_element(pattern, static_cast<i64>(index), sizeof(T)));
    }
}

template <class T>
CULIMIT_FUNCTION void index_width(T* out, const T* source, const Pattern& pattern, u64 count,
                                  IndexKind kind, bool in_bytes) {
    const u64 index = u64{blockIdx.x} * blockDim.x + threadIdx.x;
    if (index >= count) {
        return;
    }
    switch (kind) {
    case IndexKind::int32:
        return access_by<IndexKind::int32>(out, source, pattern, index, in_bytes);
    case IndexKind::uint32:
        return access_by<IndexKind::uint32>(out, source, pattern, index, in_bytes);
    case IndexKind::int64:
        return access_by<IndexKind::int64>(out, source, pattern, index, in_bytes);
    case IndexKind::uint64:
        return access_by<IndexKind::uint64>(out, source, pattern, index, in_bytes);
    case IndexKind::mad24:
        return access_by<IndexKind::mad24>(out, source, pattern, index, in_bytes);
    case IndexKind::mul24:
        return access_by<IndexKind::mul24>(out, source, pattern, index, in_bytes);
    case IndexKind::umul24:
        return access_by<IndexKind::umul24>(out, source, pattern, index, in_bytes);
    case IndexKind::in_float:
        return access_by<IndexKind::in_float>(out, source, pattern, index, in_bytes);
    }
}

// Elements are only moved, so their size is all that matters.
#define CULIMIT_INDEX_WIDTH(name, T)                                                     \
    extern "C" __global__ void name(T* out, const T* source, Pattern pattern, u64 count, \
                                    IndexKind kind, bool in_bytes) {                     \
        index_width(out, source, pattern, count, kind, in_bytes);                        \
    }

CULIMIT_INDEX_WIDTH(index_width_1, u8)
CULIMIT_INDEX_WIDTH(index_width_4, u32)
CULIMIT_INDEX_WIDTH(index_width_8, u64)

} // namespace culimit
