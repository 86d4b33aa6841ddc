// The numbers in a product's operands. The element of line i (a row of A, a column of B) at term p
// is digit(i) + rank(p), or 0 where term p is absent. So every term is positive, a sum has a closed
// form, and pairing ranks in any order but their own lowers it.
#pragma once

#include "arithmetic.cuh"
#include "pattern.cuh"

namespace culimit {

// 0, 1, ... length - 1, 0, ... An odd length tells apart positions that are a power of two apart.
struct Cycle {
    Divider length;
    u64 phase = 0;
};

CULIMIT_FUNCTION u64 digit(const Cycle& cycle, u64 position) {
    return residue(position + cycle.phase, cycle.length);
}

inline constexpr u32 kMostLandmarks = 30;

// Which terms are present: the landmarks, and one at a hashed place in each stratum of
// 2^stratum_bits. With no bits, that is every term.
struct Terms {
    u64 count = 0;
    Cycle ranks;
    u64 stratum_bits = 0;
    u64 strata = 0;
    u64 salt = 0;
    u64 landmark_count = 0;
    u64 landmarks[kMostLandmarks] = {};
};

CULIMIT_FUNCTION u64 place_in_stratum(const Terms& terms, u64 stratum) {
    const u64 offset =
        scramble(scramble(stratum + terms.salt)) & ((u64{1} << terms.stratum_bits) - 1);
    return (stratum << terms.stratum_bits) + offset;
}

// From 1; 0 where the term is absent.
CULIMIT_FUNCTION u64 rank_of(const Terms& terms, u64 term) {
    if (terms.stratum_bits == 0) {
        return 1 + digit(terms.ranks, term);
    }
    bool is_landmark = false;
    CULIMIT_UNROLL
    for (u32 at = 0; at < kMostLandmarks; ++at) {
        is_landmark |= at < terms.landmark_count && terms.landmarks[at] == term;
    }
    const u64 stratum = term >> terms.stratum_bits;
    const bool present =
        is_landmark || (stratum < terms.strata && place_in_stratum(terms, stratum) == term);
    return present ? 1 + digit(terms.ranks, is_landmark ? term : stratum) : 0;
}

// Over the terms that are present.
struct RankSums {
    u64 count = 0;
    u64 sum = 0;
    u64 square_sum = 0;
};

// The sum of (left + rank)(right + rank).
CULIMIT_FUNCTION u64 sum_of_terms(const RankSums& ranks, u64 left, u64 right) {
    return ranks.count * left * right + (left + right) * ranks.sum + ranks.square_sum;
}

} // namespace culimit
