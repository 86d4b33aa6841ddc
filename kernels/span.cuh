// How the fill and verify kernels divide a run of elements among blocks and threads.
#pragma once

#include "types.cuh"

namespace culimit {

// Elements [first, end) of the buffer at origin, which is 16-byte aligned. A moat lies before
// element 0 or after the last.
struct Span {
    u8* origin;
    i64 first;
    i64 end;
    u64 log2_element_size;
};

struct alignas(16) Chunk {
    u64 low;
    u64 high;
};

inline constexpr i64 kChunkBytes = 16;
inline constexpr i64 kSpanBlock = 256;
inline constexpr i64 kFillChunksPerThread = 4;
inline constexpr i64 kVerifyChunksPerThread = 8;
inline constexpr i64 kContentElementsPerThread = 16;

// No more than 32 elements, since the formula is compiled once for each.
CULIMIT_FUNCTION constexpr i64 formula_chunks_per_thread(u64 element_size) {
    return element_size < 4 ? 2 * static_cast<i64>(element_size) : kVerifyChunksPerThread;
}

CULIMIT_FUNCTION i64 first_byte(const Span& span) {
    return span.first * (i64{1} << span.log2_element_size);
}

CULIMIT_FUNCTION i64 end_byte(const Span& span) {
    return span.end * (i64{1} << span.log2_element_size);
}

// The byte offset at which a block's tile starts.
CULIMIT_FUNCTION i64 tile_start(const Span& span, i64 block, i64 chunks_per_thread) {
    return (first_byte(span) & -kChunkBytes) + block * kSpanBlock * chunks_per_thread * kChunkBytes;
}

CULIMIT_FUNCTION bool holds_bytes(const Span& span, i64 offset, i64 bytes) {
    return offset >= first_byte(span) && offset + bytes <= end_byte(span);
}

template <class T> CULIMIT_FUNCTION T& at_offset(const Span& span, i64 offset) {
    return *reinterpret_cast<T*>(span.origin + offset);
}

} // namespace culimit
