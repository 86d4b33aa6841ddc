// Fills and verifies the target of a copy.
#pragma once

#include "copied.cuh"
#include "fill.cuh"
#include "verify.cuh"

namespace culimit {

extern "C" __global__ void fill_copied(Span span, Copied copied) {
    fill_words(span, copied);
}

extern "C" __global__ void verify_copied(Span span, Copied copied, Tally* stripes) {
    verify_words(span, copied, stripes);
}

} // namespace culimit
