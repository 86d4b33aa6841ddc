// Checks a span against a pattern at memory speed, and accounts for every element that it saw.
// Each byte is read once, so that a read that fails only now and then is not read again and lost.
#pragma once

#include "pattern.cuh"
#include "thread_tally.cuh"

namespace culimit {

// `difference` is expected XOR actual. Poison is the complement, so it differs in every bit.
CULIMIT_FUNCTION void note_difference(ThreadTally& own_tally, i64 index, u64 difference, u64 mask) {
    if (difference != 0) {
        note_wrong(own_tally, index, difference == mask);
    }
}

CULIMIT_FUNCTION void note_word(ThreadTally& own_tally, const Span& span, i64 offset,
                                u64 difference) {
    const u64 size = u64{1} << span.log2_element_size;
    const u64 mask = element_mask(size);
    i64 index = offset >> span.log2_element_size;
    for (u64 bit = 0; bit < 64; bit += 8 * size) {
        note_difference(own_tally, index++, (difference >> bit) & mask, mask);
    }
}

template <class Words>
CULIMIT_FUNCTION void check_chunk(ThreadTally& own_tally, const Span& span, const Words& pattern,
                                  i64 offset, const Chunk& chunk) {
    note_seen(own_tally, offset >> span.log2_element_size,
              u32{kChunkBytes} >> span.log2_element_size);
    const u64 low = chunk.low ^ pattern_word(pattern, offset >> 3);
    const u64 high = chunk.high ^ pattern_word(pattern, (offset >> 3) + 1);
    if ((low | high) != 0) {
        note_word(own_tally, span, offset, low);
        note_word(own_tally, span, offset + 8, high);
    }
}

// Goes byte by byte, since the rest of the chunk may not be mapped.
template <class Words>
CULIMIT_FUNCTION void check_edge_chunk(ThreadTally& own_tally, const Span& span,
                                       const Words& pattern, i64 offset) {
    const i64 size = i64{1} << span.log2_element_size;
    for (i64 start = offset; start < offset + kChunkBytes; start += size) {
        if (holds_bytes(span, start, size)) {
            u64 actual = 0;
            for (i64 byte = 0; byte < size; ++byte) {
                actual |= u64{at_offset<u8>(span, start + byte)} << (8 * byte);
            }
            const i64 index = start >> span.log2_element_size;
            const u64 width = static_cast<u64>(size);
            note_seen(own_tally, index, 1);
            note_difference(own_tally, index, actual ^ pattern_element(pattern, index, width),
                            element_mask(width));
        }
    }
}

template <class Words>
CULIMIT_FUNCTION void verify_words(const Span& span, const Words& pattern, Tally* stripes) {
    constexpr i64 kStride = kSpanBlock * kChunkBytes;
    const i64 start = tile_start(span, blockIdx.x, kVerifyChunksPerThread);
    const i64 own = start + i64{threadIdx.x} * kChunkBytes;
    ThreadTally own_tally;
    if (holds_chunks(span, start, kVerifyChunksPerThread * kStride)) {
        // All loads are in flight before the first is used.
        Chunk chunks[kVerifyChunksPerThread];
        CULIMIT_UNROLL
        for (i64 turn = 0; turn < kVerifyChunksPerThread; ++turn) {
            chunks[turn] = at_offset<Chunk>(span, own + turn * kStride);
        }
        CULIMIT_UNROLL
        for (i64 turn = 0; turn < kVerifyChunksPerThread; ++turn) {
            check_chunk(own_tally, span, pattern, own + turn * kStride, chunks[turn]);
        }
    } else {
        const i64 stop = start + kVerifyChunksPerThread * kStride;
        for (i64 offset = own; offset < stop && offset < end_byte(span); offset += kStride) {
            if (holds_chunks(span, offset, kChunkBytes)) {
                const Chunk chunk = at_offset<Chunk>(span, offset);
                check_chunk(own_tally, span, pattern, offset, chunk);
            } else {
                check_edge_chunk(own_tally, span, pattern, offset);
            }
        }
    }
    add_to_tally(own_tally, span.first, span.end, stripes);
}

extern "C" __global__ void verify_pattern(Span span, Pattern pattern, Tally* stripes) {
    verify_words(span, pattern, stripes);
}

} // namespace culimit
