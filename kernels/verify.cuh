// Checks a span against a pattern at memory speed, and accounts for every element that it saw.
// Each byte is read once, so that a read that fails only now and then is not read again and lost.
#pragma once

#include "pattern.cuh"
#include "span.cuh"
#include "tally.cuh"

namespace culimit {

// One thread's share of a Tally.
struct Findings {
    u32 count = 0;
    u32 mismatches = 0;
    u32 unwritten = 0;
    u64 low_word_sum = 0;
    u64 high_word_sum = 0;
    i64 first_bad = 0;
    i64 last_bad = 0;
};

// The elements lie in one chunk, so they share their high word.
CULIMIT_FUNCTION void note_seen(Findings& findings, i64 first, u32 count) {
    const u64 index = static_cast<u64>(first);
    findings.count += count;
    findings.low_word_sum += (index & 0xffffffffU) * count + count * (count - 1) / 2;
    findings.high_word_sum += (index >> 32) * count;
}

CULIMIT_FUNCTION void note_wrong(Findings& findings, i64 index, bool unwritten) {
    if (findings.mismatches++ == 0) {
        findings.first_bad = index;
    }
    findings.last_bad = index;
    findings.unwritten += unwritten ? 1 : 0;
}

// `difference` is expected XOR actual. Poison is the complement, so it differs in every bit.
CULIMIT_FUNCTION void note_difference(Findings& findings, i64 index, u64 difference, u64 mask) {
    if (difference != 0) {
        note_wrong(findings, index, difference == mask);
    }
}

CULIMIT_FUNCTION void note_word(Findings& findings, const Span& span, i64 offset, u64 difference) {
    const u64 size = u64{1} << span.log2_element_size;
    const u64 mask = element_mask(size);
    i64 index = offset >> span.log2_element_size;
    for (u64 bit = 0; bit < 64; bit += 8 * size) {
        note_difference(findings, index++, (difference >> bit) & mask, mask);
    }
}

CULIMIT_FUNCTION void check_chunk(Findings& findings, const Span& span, const Pattern& pattern,
                                  i64 offset, const Chunk& chunk) {
    note_seen(findings, offset >> span.log2_element_size,
              u32{kChunkBytes} >> span.log2_element_size);
    const u64 low = chunk.low ^ pattern_word(pattern, offset >> 3);
    const u64 high = chunk.high ^ pattern_word(pattern, (offset >> 3) + 1);
    if ((low | high) != 0) {
        note_word(findings, span, offset, low);
        note_word(findings, span, offset + 8, high);
    }
}

// Goes byte by byte, since the rest of the chunk may not be mapped.
CULIMIT_FUNCTION void check_edge_chunk(Findings& findings, const Span& span, const Pattern& pattern,
                                       i64 offset) {
    const i64 size = i64{1} << span.log2_element_size;
    for (i64 start = offset; start < offset + kChunkBytes; start += size) {
        if (holds_bytes(span, start, size)) {
            u64 actual = 0;
            for (i64 byte = 0; byte < size; ++byte) {
                actual |= u64{at_offset<u8>(span, start + byte)} << (8 * byte);
            }
            const i64 index = start >> span.log2_element_size;
            const u64 width = static_cast<u64>(size);
            note_seen(findings, index, 1);
            note_difference(findings, index, actual ^ pattern_element(pattern, index, width),
                            element_mask(width));
        }
    }
}

CULIMIT_FUNCTION void report_findings(const Findings& findings, i64 first, i64 end,
                                      Tally* stripes) {
    Tally& tally = stripes[blockIdx.x % kTallyStripes];
    if (findings.mismatches != 0) {
        atomic_max(tally.first_bad_from_end, static_cast<u64>(end - findings.first_bad));
        atomic_max(tally.last_bad_from_start, static_cast<u64>(findings.last_bad - first));
    }
    // A block sees fewer than 2^21 elements, so three counts share one sum.
    constexpr u64 kCountBits = 21;
    constexpr u64 kCountMask = (u64{1} << kCountBits) - 1;
    u64 sums[] = {findings.count | u64{findings.mismatches} << kCountBits |
                      u64{findings.unwritten} << (2 * kCountBits),
                  findings.low_word_sum, findings.high_word_sum};
    if (block_sum(sums)) {
        atomic_add(tally.count, sums[0] & kCountMask);
        atomic_add(tally.low_word_sum, sums[1]);
        atomic_add(tally.high_word_sum, sums[2]);
        if (sums[0] > kCountMask) {
            atomic_add(tally.mismatches, (sums[0] >> kCountBits) & kCountMask);
            atomic_add(tally.unwritten, sums[0] >> (2 * kCountBits));
        }
    }
}

extern "C" __global__ void verify_pattern(Span span, Pattern pattern, Tally* stripes) {
    constexpr i64 kStride = kSpanBlock * kChunkBytes;
    const i64 start = tile_start(span, blockIdx.x, kVerifyChunksPerThread);
    const i64 own = start + i64{threadIdx.x} * kChunkBytes;
    Findings findings;
    if (holds_bytes(span, start, kVerifyChunksPerThread * kStride)) {
        // All loads are in flight before the first is used.
        Chunk chunks[kVerifyChunksPerThread];
        CULIMIT_UNROLL
        for (i64 turn = 0; turn < kVerifyChunksPerThread; ++turn) {
            chunks[turn] = at_offset<Chunk>(span, own + turn * kStride);
        }
        CULIMIT_UNROLL
        for (i64 turn = 0; turn < kVerifyChunksPerThread; ++turn) {
            check_chunk(findings, span, pattern, own + turn * kStride, chunks[turn]);
        }
    } else {
        const i64 stop = start + kVerifyChunksPerThread * kStride;
        for (i64 offset = own; offset < stop && offset < end_byte(span); offset += kStride) {
            if (holds_bytes(span, offset, kChunkBytes)) {
                const Chunk chunk = at_offset<Chunk>(span, offset);
                check_chunk(findings, span, pattern, offset, chunk);
            } else {
                check_edge_chunk(findings, span, pattern, offset);
            }
        }
    }
    report_findings(findings, span.first, span.end, stripes);
}

} // namespace culimit
