// Checks and rewrites memory in one visit, at memory speed.
#pragma once

#include "findings.cuh"
#include "motif.cuh"

namespace culimit {

// A chunk with a wrong word is left as it is, for the host to read a second time.
CULIMIT_FUNCTION bool holds_motif(const Motif& motif, i64 word, const Chunk& chunk,
                                  Findings& findings, ErrorLog* log) {
    const u64 low = motif_word(motif, word);
    const u64 high = motif_word(motif, word + 1);
    note_seen(findings, word, 2);
    if (chunk.low == low && chunk.high == high) {
        return true;
    }
    log_if_wrong(findings, log, {word, low, chunk.low}, false);
    log_if_wrong(findings, log, {word + 1, high, chunk.high}, false);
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
    Findings findings;
    CULIMIT_UNROLL
    for (i64 turn = 0; turn < kSweepChunksPerThread; ++turn) {
        const i64 word = own + turn * kStride;
        if (word < sweep.end &&
            (!sweep.checks || holds_motif(sweep.held, word, chunks[turn], findings, log)) &&
            sweep.writes) {
            memory[(own >> 1) + turn * kSpanBlock] = {motif_word(sweep.next, word),
                                                      motif_word(sweep.next, word + 1)};
        }
    }
    if (sweep.checks) {
        report_findings(findings, sweep.first, sweep.end, stripes);
    }
}

} // namespace culimit
