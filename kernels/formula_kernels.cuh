// Fills and verifies a span by the rule of a user's buffer, in chunks, as fill.cuh and verify.cuh
// do by a pattern.
#pragma once

#ifdef __CUDACC__
#include "gpu_primitives.cuh"
#endif

#include "findings.cuh"
#include "formula.cuh"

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
        is_whole = holds_bytes(span, start, kChunks * kSpanBlock * kChunkBytes);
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

// A bit for each slot that is wrong.
template <class Rule, class Formulas, class Own>
CULIMIT_FUNCTION u32 check_share(const Span& span, const Formulas& formulas,
                                 const Tolerance& tolerance, const Own& own, Findings& findings) {
    static_assert(Own::kSlots <= 32);
    u32 wrong = 0;
    if (own.is_whole) {
        typename Own::Elements chunks[Own::kChunks];
        CULIMIT_UNROLL
        for (i64 turn = 0; turn < Own::kChunks; ++turn) {
            chunks[turn] = own.chunk(turn);
            note_seen(findings, own.index(turn * Own::kPerChunk), Own::kPerChunk);
        }
        CULIMIT_UNROLL
        for (i64 slot = 0; slot < Own::kSlots; ++slot) {
            const auto actual = chunks[slot / Own::kPerChunk].at[slot % Own::kPerChunk];
            wrong |= Rule::is_right(formulas, tolerance, own.index(slot), actual) ? 0 : 1U << slot;
        }
        return wrong;
    }
    CULIMIT_KEEP_ROLLED
    for (i64 slot = 0; slot < Own::kSlots; ++slot) {
        if (const i64 index = own.index(slot); holds_element(span, index)) {
            note_seen(findings, index, 1);
            wrong |=
                Rule::is_right(formulas, tolerance, index, own.elements[index]) ? 0 : 1U << slot;
        }
    }
    return wrong;
}

template <class Rule, class Formulas>
CULIMIT_FUNCTION void verify_by_rule(const Span& span, const Formulas& formulas,
                                     const Tolerance& tolerance, Tally* stripes) {
    Findings findings;
    CULIMIT_KEEP_ROLLED
    for (i64 turn = 0; turn < kFormulaTilesPerCheck; ++turn) {
        const Share<typename Rule::Bits> own(span, blockIdx.x * kFormulaTilesPerCheck + turn);
        if (own.first >= span.end) {
            break;
        }
        u32 wrong = check_share<Rule>(span, formulas, tolerance, own, findings);
        // The first read has decided. This one only tells an unwritten element from a wrong one.
        CULIMIT_KEEP_ROLLED
        for (i64 slot = 0; wrong != 0; ++slot, wrong >>= 1) {
            if ((wrong & 1) != 0) {
                const i64 index = own.index(slot);
                note_wrong(findings, index, own.elements[index] == Rule::before(formulas, index));
            }
        }
    }
    report_findings(findings, span.first, span.end, stripes);
}

// For the host, which cannot evaluate a formula.
template <class Rule, class Formulas>
CULIMIT_FUNCTION void tell_by_rule(const Span& span, const Formulas& formulas, u64* expected) {
    const i64 place = i64{blockIdx.x} * blockDim.x + threadIdx.x;
    if (span.first + place < span.end) {
        expected[place] = Rule::expected(formulas, span.first + place);
    }
}

} // namespace culimit
