// What a checking kernel reports. It starts as zeros.
#pragma once

#include "types.cuh"

namespace culimit {

struct Tally {
    u64 count;
    // A wrapped index still counts to N, but it cannot give these sums.
    u64 low_word_sum;
    u64 high_word_sum;
    u64 square_sum;
    u64 mismatches;
    u64 unwritten;
    // Distances from the far end of the span, so that a maximum over zeros finds both.
    u64 first_bad_from_end;
    u64 last_bad_from_start;
    // Where there is a tolerance. Positive doubles are ordered as their bits are.
    u64 largest_error_bits;
};

// Blocks spread their atomics over this many tallies; the host adds them up.
inline constexpr u32 kTallyStripes = 32;

} // namespace culimit
