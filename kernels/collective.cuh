// What the ranks of a collective send and must receive, as a pure function of position.
#pragma once

#include "encoding.cuh"
#include "scramble.cuh"

namespace culimit {

// Data that is only moved has random bits. For a sum, rank r sends the difference of the random
// numbers r + 1 and r, so that the sum of any number of ranks is one difference too.
struct CollectiveData {
    u64 salt;
    Encoding encoding;
    bool is_summed;
    // Of a sum of floats: each number is at most this, so that every partial sum is exact. Integers
    // use all their bits, and wrap.
    u64 largest;
    // The elements are those of the ranks from `first_rank` to `end_rank`, or their sum. Each rank
    // gives `part` of them, starting at `offset` in what it sends.
    u32 first_rank;
    u32 end_rank;
    u64 part;
    u64 offset;
};

inline constexpr u64 kCollectiveElementsPerThread = 16;

CULIMIT_FUNCTION u64 random_of_rank(const CollectiveData& data, u64 rank, u64 position) {
    return scramble(scramble(data.salt + (rank << 44) + position));
}

CULIMIT_FUNCTION u64 collective_element(const CollectiveData& data, u64 index) {
    const u64 mask = element_mask(data.encoding.bytes);
    if (!data.is_summed) {
        const u64 sender = index < data.part ? 0 : index / data.part;
        return random_of_rank(data, data.first_rank + sender,
                              data.offset + index - sender * data.part) &
               mask;
    }
    const u64 before = random_of_rank(data, data.first_rank, data.offset + index);
    const u64 after = random_of_rank(data, data.end_rank, data.offset + index);
    return data.encoding.exponent_bits == 0
               ? (after - before) & mask
               : encode_whole(static_cast<i64>(after & data.largest) -
                                  static_cast<i64>(before & data.largest),
                              data.encoding);
}

} // namespace culimit
