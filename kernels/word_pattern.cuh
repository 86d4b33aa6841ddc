// What a memory test writes, as a pure function of position.
#pragma once

#include "pattern.cuh"

namespace culimit {

// A hash, an address, a walking bit and a constant; each is off where its fields are zero.
struct WordPattern {
    u64 salt;
    u64 keep;
    u64 address;
    u64 stride;
    u64 walkers;
    u64 flip;
};

CULIMIT_FUNCTION u64 word_at(const WordPattern& pattern, i64 word) {
    const u64 position = static_cast<u64>(word) + pattern.salt;
    return (scramble(position) & pattern.keep) ^ (pattern.address + position * pattern.stride) ^
           (pattern.walkers << (position & 7)) ^ pattern.flip;
}

// One visit of each of the 8-byte words [first, end), both even.
struct Sweep {
    i64 first;
    i64 end;
    bool checks;
    WordPattern held;
    bool writes;
    WordPattern next;
    bool descending;
};

inline constexpr i64 kSweepChunksPerThread = 4;

} // namespace culimit
