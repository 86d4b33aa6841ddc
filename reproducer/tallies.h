// The sums that checking kernels make.
#pragma once

#include "status.h"
#include "tally.cuh"

inline Tally* tallies = nullptr;

inline Tally* cleared_tallies() {
    if (tallies == nullptr) {
        SETUP(cudaMalloc((void**)&tallies, kTallyStripes * sizeof(Tally)));
    }
    SETUP(cudaMemset(tallies, 0, kTallyStripes * sizeof(Tally)));
    return tallies;
}

inline Tally read_tallies() {
    Tally stripes[kTallyStripes];
    TEST(cudaMemcpy(stripes, tallies, sizeof stripes, cudaMemcpyDefault));
    Tally total{};
    for (const Tally& stripe : stripes) {
        total.count += stripe.count;
        total.low_word_sum += stripe.low_word_sum;
        total.high_word_sum += stripe.high_word_sum;
        total.square_sum += stripe.square_sum;
        total.mismatches += stripe.mismatches;
    }
    return total;
}

// Each thread adds its own number to the sums.
inline int check_thread_sums(const Tally& expected) {
    const Tally seen = read_tallies();
    printf("threads: expected %lu, actual %lu\n", expected.count, seen.count);
    return seen.count != expected.count || seen.low_word_sum != expected.low_word_sum ||
           seen.high_word_sum != expected.high_word_sum || seen.square_sum != expected.square_sum;
}
