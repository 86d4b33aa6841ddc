// Fills and verifies a span by a Content, an element at a time.
#pragma once

#include "content.cuh"
#include "thread_tally.cuh"

namespace culimit {

CULIMIT_FUNCTION i64 content_index(const Span& span, i64 turn) {
    return span.first + (i64{blockIdx.x} * kContentElementsPerThread + turn) * kSpanBlock +
           threadIdx.x;
}

extern "C" __global__ void fill_content(Span span, Content content) {
    CULIMIT_KEEP_ROLLED
    for (i64 turn = 0; turn < kContentElementsPerThread && content_index(span, turn) < span.end;
         ++turn) {
        const i64 index = content_index(span, turn);
        const Expected expected =
            expected_at(content, cell_at(content.view, static_cast<u64>(index)), index);
        store_element(span, index, content.before_call ? expected.before : expected.bits);
    }
}

extern "C" __global__ void verify_content(Span span, Content content, Tally* stripes) {
    ThreadTally own_tally;
    double largest_error = 0;
    CULIMIT_KEEP_ROLLED
    for (i64 turn = 0; turn < kContentElementsPerThread && content_index(span, turn) < span.end;
         ++turn) {
        const i64 index = content_index(span, turn);
        const u64 actual = load_element(span, index);
        const Cell cell = cell_at(content.view, static_cast<u64>(index));
        const Expected expected = expected_at(content, cell, index);
        note_seen(own_tally, index, 1);
        if (!is_right(content, cell, expected.bits, actual)) {
            note_wrong(own_tally, index, actual == expected.before);
        }
        if (content.formula == Formula::spectrum && cell.inside) {
            const double error = wave_error(content, cell, expected.bits, actual);
            largest_error = error > largest_error ? error : largest_error;
        }
    }
    if (largest_error > 0) {
        atomic_max(stripes[blockIdx.x % kTallyStripes].largest_error_bits, bits_of(largest_error));
    }
    add_to_tally(own_tally, span.first, span.end, stripes);
}

} // namespace culimit
