// The two sequences of a burn, and their correlations.
#pragma once

#include "circulant.cuh"
#include "load_checks.h"

template <class T>
void write_sequences(void* sequences, T* answers, u32 terms, u64 salt, i64 largest, i64 first) {
    std::vector<i64> numbers(2 * terms);
    for (u32 term = 0; term < terms; ++term) {
        numbers[term] = term == 0 ? first : sequence_number(salt, term, largest, false);
        numbers[terms + term] = sequence_number(~salt, term, largest, true);
    }
    std::vector<T> sums(terms);
    for (u32 lag = 0; lag < terms; ++lag) {
        i64 sum = 0;
        for (u32 term = 0; term < terms; ++term) {
            sum += numbers[(term + lag) % terms] * numbers[terms + term];
        }
        sums[lag] = static_cast<T>(sum);
    }
    SETUP(cudaMemcpy(sequences, numbers.data(), numbers.size() * sizeof(i64), cudaMemcpyDefault));
    SETUP(cudaMemcpy(answers, sums.data(), sums.size() * sizeof(T), cudaMemcpyDefault));
}
