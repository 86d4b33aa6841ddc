// Fills and verifies a span by the rule of a user's buffer, in chunks, as fill.cuh and verify.cuh
// do by a pattern.
#pragma once

#include "gpu_primitives.cuh"

#include "formula.cuh"
#include "thread_tally.cuh"

namespace culimit {

// One thread's elements of a tile. Each has a slot: its place among those of the thread's chunks.
template <class Bits> struct Share {
    static constexpr i64 kPerChunk = kChunkBytes / i64{sizeof(Bits)};
    static constexpr i64 kChunks = formula_chunks_per_thread(sizeof(Bits));
    static constexpr i64 kSlots = kChunks * kPerChunk;

    struct alignas(kChunkBytes) Elements {
        Bits at[kPerChunk];
    };

    CULIMIT_FUNCTION Share(const Span& span, i64 tile)
        : elements(reinterpret_cast<Bits*>(span.origin)) {
        const i64 start = tile_start(span, tile, kChunks);
        first = (start >> span.log2_element_size) + i64{threadIdx.x} * kPerChunk;
        is_whole = holds_chunks(span, start, kChunks * kSpanBlock * kChunkBytes);
    }

    CULIMIT_FUNCTION i64 index(i64 slot) const {
        return first + slot / kPerChunk * kPerChunk * kSpanBlock + slot % kPerChunk;
    }
    CULIMIT_FUNCTION Elements& chunk(i64 turn) const {
        return *reinterpret_cast<Elements*>(elements + index(turn * kPerChunk));
    }

    Bits* elements;
    i64 first;
    // Whether all of the tile's elements lie in the span.
    bool is_whole;
};

CULIMIT_FUNCTION bool holds_element(const Span& span, i64 index) {
    return index >= span.first && index < span.end;
}

template <class Rule, class Formulas>
CULIMIT_FUNCTION void fill_by_rule(const Span& span, const Formulas& formulas) {
    using Own = Share<typename Rule::Bits>;
    const Own own(span, blockIdx.x);
    if (own.is_whole) {
        CULIMIT_UNROLL
        for (i64 turn = 0; turn < Own::kChunks; ++turn) {
            typename Own::Elements made;
            CULIMIT_UNROLL
            for (i64 place = 0; place < Own::kPerChunk; ++place) {
                made.at[place] = Rule::before(formulas, own.index(turn * Own::kPerChunk + place));
            }
            reinterpret_cast<Chunk&>(own.chunk(turn)) = same_bits<Chunk>(made);
        }
        return;
    }
    CULIMIT_KEEP_ROLLED
    for (i64 slot = 0; slot < Own::kSlots; ++slot) {
        if (const i64 index = own.index(slot); holds_element(span, index)) {
            own.elements[index] = Rule::before(formulas, index);
        }
    }
}

// Whether the thread's elements are all there, and their indices have one high word.
template <class Own> CULIMIT_FUNCTION bool is_plain(const Own& own) {
    return own.is_whole && own.first >> 32 == own.index(Own::kSlots - 1) >> 32;
}

// A formula takes nearly all the instructions that there is time for, so this only finds out
// whether all is right. If not, `seen` has what it read.
template <class Rule, class Formulas, class Own>
CULIMIT_FUNCTION bool is_all_right(const Span& span, const Formulas& formulas,
                                   const Tolerance& tolerance, const Own& own,
                                   typename Own::Elements* seen) {
    typename Own::Elements chunks[Own::kChunks];
    CULIMIT_UNROLL
    for (i64 turn = 0; turn < Own::kChunks; ++turn) {
        chunks[turn] = own.chunk(turn);
    }
    keep_loads_above(own.first < span.first);
    bool right = true;
    CULIMIT_UNROLL
    for (i64 slot = 0; slot < Own::kSlots; ++slot) {
        right &= Rule::is_right(formulas, tolerance, own.index(slot),
                                chunks[slot / Own::kPerChunk].at[slot % Own::kPerChunk]);
    }
    if (!right) {
        CULIMIT_UNROLL
        for (i64 turn = 0; turn < Own::kChunks; ++turn) {
            seen[turn] = chunks[turn];
        }
    }
    return right;
}

template <class Own> CULIMIT_FUNCTION void note_all_seen(ThreadTally& own_tally, const Own& own) {
    constexpr u64 kSlots = Own::kSlots;
    constexpr u64 kLastOffset =
        (Own::kChunks - 1) * Own::kPerChunk * kSpanBlock + Own::kPerChunk - 1;
    const u64 first = static_cast<u64>(own.first);
    own_tally.count += kSlots;
    own_tally.low_word_sum += (first & 0xffffffffU) * kSlots + kLastOffset * kSlots / 2;
    own_tally.high_word_sum += (first >> 32) * kSlots;
}

// Each element is read once, so that a read that fails only now and then is not lost.
template <class Rule, class Formulas, class Own>
CULIMIT_FUNCTION void check_share(const Span& span, const Formulas& formulas,
                                  const Tolerance& tolerance, const Own& own,
                                  ThreadTally& own_tally) {
    typename Own::Elements seen[Own::kChunks];
    const bool plain = is_plain(own);
    if (plain && is_all_right<Rule>(span, formulas, tolerance, own, seen)) {
        note_all_seen(own_tally, own);
        return;
    }
    CULIMIT_KEEP_ROLLED
    for (i64 slot = 0; slot < Own::kSlots; ++slot) {
        if (const i64 index = own.index(slot); holds_element(span, index)) {
            const auto actual =
                plain ? seen[slot / Own::kPerChunk].at[slot % Own::kPerChunk] : own.elements[index];
            note_seen(own_tally, index, 1);
            if (!Rule::is_right(formulas, tolerance, index, actual) &&
                !Rule::is_excused(formulas, tolerance, index, actual)) {
                note_wrong(own_tally, index, actual == Rule::before(formulas, index));
            }
        }
    }
}

template <class Rule, class Formulas>
CULIMIT_FUNCTION void verify_by_rule(const Span& span, const Formulas& formulas,
                                     const Tolerance& tolerance, Tally* stripes) {
    ThreadTally own_tally;
    CULIMIT_KEEP_ROLLED
    for (i64 turn = 0; turn < kFormulaTilesPerCheck; ++turn) {
        const Share<typename Rule::Bits> own(span, blockIdx.x * kFormulaTilesPerCheck + turn);
        if (own.first < span.end) {
            check_share<Rule>(span, formulas, tolerance, own, own_tally);
        }
    }
    add_to_tally(own_tally, span.first, span.end, stripes);
}

// For the host, which cannot evaluate a formula.
template <class Rule, class Formulas>
CULIMIT_FUNCTION void list_by_rule(const Span& span, const Formulas& formulas, u64* expected) {
    const i64 place = i64{blockIdx.x} * blockDim.x + threadIdx.x;
    if (span.first + place < span.end) {
        expected[place] = Rule::expected(formulas, span.first + place);
    }
}

} // namespace culimit
