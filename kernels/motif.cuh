// What a memory test writes, as a pure function of position.
#pragma once

#include "pattern.cuh"

namespace culimit {

// A hash, an address, a walking bit and a constant; each is off where its fields are zero.
struct Motif {
    u64 salt;
    u64 keep;
    u64 address;
    u64 stride;
    u64 walkers;
    u64 flip;
};

CULIMIT_FUNCTION u64 motif_word(const Motif& motif, i64 word) {
    const u64 position = static_cast<u64>(word) + motif.salt;
    return (scramble(position) & motif.keep) ^ (motif.address + position * motif.stride) ^
           (motif.walkers << (position & 7)) ^ motif.flip;
}

// One visit of each of the 8-byte words [first, end), both even.
struct Sweep {
    i64 first;
    i64 end;
    bool checks;
    Motif held;
    bool writes;
    Motif next;
    bool descending;
};

inline constexpr i64 kSweepChunksPerThread = 4;

} // namespace culimit
