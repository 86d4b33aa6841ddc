// What the target of a copy or a memset holds, as a pure function of position.
#pragma once

#include "divider.cuh"
#include "pattern.cuh"

namespace culimit {

// Rows of bytes from a source, with gaps before, between and after them.
struct Copied {
    Pattern source;
    u64 from_offset;
    u64 from_pitch;
    Pattern gaps;
    u64 to_offset;
    Divider to_pitch;
    u64 width;
    u64 rows;
    // All ones for what the rows hold before the copy.
    u64 poison;
};

struct RowPlace {
    // How many bytes of its row there are from here on; 0 in a gap.
    u64 left;
    i64 source_byte;
};

CULIMIT_HOST_AND_DEVICE RowPlace row_place(const Copied& copied, i64 byte) {
    const i64 past = byte - static_cast<i64>(copied.to_offset);
    if (past < 0) {
        return {0, 0};
    }
    const u64 row = quotient(static_cast<u64>(past), copied.to_pitch);
    const u64 column = static_cast<u64>(past) - row * copied.to_pitch.divisor;
    return {row < copied.rows && column < copied.width ? copied.width - column : 0,
            static_cast<i64>(copied.from_offset + row * copied.from_pitch + column)};
}

CULIMIT_HOST_AND_DEVICE u64 pattern_word(const Copied& copied, i64 word) {
    if (const RowPlace place = row_place(copied, 8 * word); place.left >= 8) {
        const i64 shift = 8 * (place.source_byte & 7);
        const u64 low = pattern_word(copied.source, place.source_byte >> 3);
        const u64 high = pattern_word(copied.source, (place.source_byte >> 3) + 1);
        return (low >> shift | high << 1 << (63 - shift)) ^ copied.poison;
    }
    u64 bytes = pattern_word(copied.gaps, word);
    CULIMIT_KEEP_ROLLED
    for (i64 at = 0; at < 8; ++at) {
        if (const RowPlace place = row_place(copied, 8 * word + at); place.left != 0) {
            const u64 byte = pattern_element(copied.source, place.source_byte, 1) ^ copied.poison;
            bytes ^= (((bytes >> (8 * at)) ^ byte) & 0xff) << (8 * at);
        }
    }
    return bytes;
}

} // namespace culimit
