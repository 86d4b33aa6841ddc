// Fills and verifies a span by a Content, an element at a time.
#pragma once

#include "thread_tally.cuh"
#include "value_kinds.cuh"

namespace culimit {

template <class Values>
CULIMIT_FUNCTION void fill_content(const Span& span, const Content<Values>& content) {
    CULIMIT_KEEP_ROLLED
    for (i64 position = first_position(span); position < span.end; position += grid_width()) {
        const i64 index = index_at(content.view, position);
        store_element(span, index, bits_to_fill(content, index));
    }
}

template <class Values>
CULIMIT_FUNCTION void verify_content(const Span& span, const Content<Values>& content,
                                     Tally* stripes) {
    ThreadTally own_tally;
    double largest_error = 0;
    CULIMIT_KEEP_ROLLED
    for (i64 position = first_position(span); position < span.end; position += grid_width()) {
        const i64 index = index_at(content.view, position);
        const ElementCheck seen = compare_element(content, index, load_element(span, index));
        note_seen(own_tally, position, 1);
        if (!seen.is_right) {
            note_wrong(own_tally, position, seen.is_unwritten);
        }
        largest_error = seen.error > largest_error ? seen.error : largest_error;
    }
    if (largest_error > 0) {
        atomic_max(stripes[blockIdx.x % kTallyStripes].largest_error_bits, bits_of(largest_error));
    }
    add_to_tally(own_tally, span.first, span.end, stripes);
}

#define CULIMIT_CONTENT_KERNELS(Kind)                                                            \
    extern "C" __global__ void fill_##Kind(Span span, Content<Kind> content) {                   \
        fill_content(span, content);                                                             \
    }                                                                                            \
    extern "C" __global__ void verify_##Kind(Span span, Content<Kind> content, Tally* stripes) { \
        verify_content(span, content, stripes);                                                  \
    }

CULIMIT_COMMON_KINDS(CULIMIT_CONTENT_KERNELS)
#if !defined(__CUDACC_RTC__) || defined(CULIMIT_WITH_cublasLt)
CULIMIT_CUBLASLT_KINDS(CULIMIT_CONTENT_KERNELS)
#endif
#if !defined(__CUDACC_RTC__) || defined(CULIMIT_WITH_cusparse)
CULIMIT_CUSPARSE_KINDS(CULIMIT_CONTENT_KERNELS)
#endif
#if !defined(__CUDACC_RTC__) || defined(CULIMIT_WITH_cufft)
CULIMIT_CUFFT_KINDS(CULIMIT_CONTENT_KERNELS)
#endif

} // namespace culimit
