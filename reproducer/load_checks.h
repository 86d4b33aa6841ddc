// The checks of a sustained load, whose kernels log what they find wrong.
#pragma once

#include "error_log.cuh"
#include "tallies.h"

inline ErrorLog* error_log = nullptr;

inline ErrorLog* cleared_log() {
    if (error_log == nullptr) {
        SETUP(cudaMalloc((void**)&error_log, sizeof(ErrorLog)));
    }
    SETUP(cudaMemset(error_log, 0, sizeof(ErrorLog)));
    return error_log;
}

inline int found_wrong(const char* name, u64 elements) {
    const Tally seen = read_tallies();
    SETUP(seen.count != elements);
    if (seen.mismatches != 0) {
        LoggedError one;
        TEST(cudaMemcpy(&one, error_log->errors, sizeof one, cudaMemcpyDefault));
        printf("%s: %lu of %lu are wrong, such as %ld: expected 0x%lx, actual 0x%lx\n", name,
               seen.mismatches, seen.count, one.index, one.expected, one.actual);
    }
    return seen.mismatches != 0;
}

inline double seconds_so_far() {
    static const auto start = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}
