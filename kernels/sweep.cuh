// Checks and rewrites memory in one visit, at memory speed.
#pragma once

#include "thread_tally.cuh"
#include "word_pattern.cuh"

namespace culimit {

// A chunk with a wrong word is left as it is, for the host to read a second time.
CULIMIT_FUNCTION bool holds_pattern(const WordPattern& pattern, i64 word, const Chunk& chunk,
                                    ThreadTally& own_tally, ErrorLog* log) {
    const u64 low = word_at(pattern, word);
    const u64 high = word_at(pattern, word + 1);
    note_seen(own_tally, word, 2);
    if (chunk.low == low && chunk.high == high) {
        return true;
    }
    log_if_wrong(own_tally, log, {word, low, chunk.low}, false);
    log_if_wrong(own_tally, log, {word + 1, high, chunk.high}, false);
    return false;
}

extern "C" __global__ void sweep_memory(Chunk* memory, Sweep sweep, Tally* stripes, ErrorLog* log) {
    constexpr i64 kStride = 2 * kSpanBlock;
    const i64 tile = sweep.descending ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
    const i64 own = sweep.first + tile * kSweepChunksPerThread * kStride + 2 * i64{threadIdx.x};
    // All loads are in flight before the first is used.
    Chunk chunks[kSweepChunksPerThread] = {};
    CULIMIT_UNROLL
    for (i64 turn = 0; turn < kSweepChunksPerThread; ++turn) {
        if (sweep.checks && own + turn * kStride < sweep.end) {
            chunks[turn] = memory[(own >> 1) + turn * kSpanBlock];
        }
    }
    ThreadTally own_tally;
    CULIMIT_UNROLL
    for (i64 turn = 0; turn < kSweepChunksPerThread; ++turn) {
        const i64 word = own + turn * kStride;
        if (word < sweep.end &&
            (!sweep.checks || holds_pattern(sweep.held, word, chunks[turn], own_tally, log)) &&
            sweep.writes) {
            memory[(own >> 1) + turn * kSpanBlock] = {word_at(sweep.next, word),
                                                      word_at(sweep.next, word + 1)};
        }
    }
    if (sweep.checks) {
        add_to_tally(own_tally, sweep.first, sweep.end, stripes);
    }
}

} // namespace culimit
