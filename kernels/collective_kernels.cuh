// Fills and checks the buffers of a collective, an element at a time.
#pragma once

#include "collective.cuh"
#include "thread_tally.cuh"

namespace culimit {

// With a `flip` of all ones, it writes poison against the data.
extern "C" __global__ void fill_collective(Span span, CollectiveData data, u64 flip) {
    CULIMIT_KEEP_ROLLED
    for (i64 index = first_position(span); index < span.end; index += grid_width()) {
        store_element(span, index, collective_element(data, static_cast<u64>(index)) ^ flip);
    }
}

extern "C" __global__ void check_collective(Span span, CollectiveData data, Tally* stripes,
                                            ErrorLog* log) {
    ThreadTally own_tally;
    CULIMIT_KEEP_ROLLED
    for (i64 index = first_position(span); index < span.end; index += grid_width()) {
        const u64 expected = collective_element(data, static_cast<u64>(index));
        const u64 actual = load_element(span, index);
        note_seen(own_tally, index, 1);
        if (!data.is_summed || !same_value(expected, actual, data.encoding)) {
            log_if_wrong(own_tally, log, {index, expected, actual},
                         actual == (~expected & element_mask(data.encoding.bytes)));
        }
    }
    add_to_tally(own_tally, span.first, span.end, stripes);
}

} // namespace culimit
