// Writes a pattern over a span at memory speed.
#pragma once

#include "pattern.cuh"
#include "span.cuh"

namespace culimit {

template <class Words>
CULIMIT_FUNCTION void fill_edge_chunk(const Span& span, const Words& pattern, i64 offset) {
    if (offset >= end_byte(span)) {
        return;
    }
    for (i64 byte = offset; byte < offset + kChunkBytes; ++byte) {
        if (holds_bytes(span, byte, 1)) {
            at_offset<u8>(span, byte) = static_cast<u8>(pattern_element(pattern, byte, 1));
        }
    }
}

template <class Words> CULIMIT_FUNCTION void fill_words(const Span& span, const Words& pattern) {
    const i64 start = tile_start(span, blockIdx.x, kFillChunksPerThread);
    for (i64 turn = 0; turn < kFillChunksPerThread; ++turn) {
        const i64 offset = start + (turn * kSpanBlock + threadIdx.x) * kChunkBytes;
        if (holds_chunks(span, offset, kChunkBytes)) {
            at_offset<Chunk>(span, offset) = {pattern_word(pattern, offset >> 3),
                                              pattern_word(pattern, (offset >> 3) + 1)};
        } else {
            fill_edge_chunk(span, pattern, offset);
        }
    }
}

extern "C" __global__ void fill_pattern(Span span, Pattern pattern) {
    fill_words(span, pattern);
}

} // namespace culimit
