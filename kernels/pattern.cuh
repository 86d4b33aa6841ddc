// Test data as a pure function of position, so that any element can be checked with no copy kept.
#pragma once

#include "scramble.cuh"

namespace culimit {

// One hash, or the sum of two, cut to the bits that keep arithmetic on the element type exact.
struct Pattern {
    u64 salt;
    u64 keep;
    u64 addend_salt;
    u64 addend_keep;
    u64 shift;
    u64 flip;
};

// The 8 bytes at offset 8 * word. Words before the buffer's start have negative numbers.
CULIMIT_HOST_AND_DEVICE u64 pattern_word(const Pattern& pattern, i64 word) {
    const u64 position = static_cast<u64>(word);
    const u64 sum = (scramble(position + pattern.salt) & pattern.keep) +
                    (scramble(position + pattern.addend_salt) & pattern.addend_keep);
    return (sum >> pattern.shift) ^ pattern.flip;
}

CULIMIT_HOST_AND_DEVICE u64 element_mask(u64 element_size) {
    return ~u64{0} >> (64 - 8 * element_size);
}

// Of a Pattern, or of anything else that has a pattern_word.
template <class Words>
CULIMIT_HOST_AND_DEVICE u64 pattern_element(const Words& pattern, i64 index, u64 element_size) {
    const i64 byte = index * static_cast<i64>(element_size);
    return (pattern_word(pattern, byte >> 3) >> (8 * (byte & 7))) & element_mask(element_size);
}

} // namespace culimit
