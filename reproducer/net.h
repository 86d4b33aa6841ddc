// Buffers around which a stray access finds poison, and does not fault the GPU.
#pragma once

#include "buffers.h"

// Memory that is mapped again and again. It starts as poison, and must end so.
using Ring = Piece;

inline Ring make_ring(u64 bytes) {
    const Ring ring = create_piece(bytes);
    u64* const words = (u64*)map_pieces({ring}, 0);
    const Pattern poison{0, 0, 0, 0, 0, kNetPoison};
    fill(words, 0, bytes / 8, poison);
    guard_zone_checks.push_back(
        [=] { return check("the memory around the buffers", words, 0, bytes / 8, poison); });
    return ring;
}

inline u8* map_between_aliases(std::vector<Piece> pieces, const Ring& ring) {
    const u64 aliases = kNetReach / ring.bytes + 1;
    pieces.insert(pieces.begin(), aliases, ring);
    pieces.insert(pieces.end(), aliases, ring);
    return map_pieces(pieces, 0) + aliases * ring.bytes;
}

template <class T>
T* allocate(const char* name, u64 bytes, const Ring& net, const Pattern& canary, u64 offset = 0) {
    Layout layout = lay_out(offset + bytes, Guard::net, granule());
    u8* const start = map_between_aliases({create_piece(layout.mapped)}, net);
    layout.zone_before += offset;
    return guarded(name, (T*)(start + layout.zone_before), bytes, layout, false, canary);
}
