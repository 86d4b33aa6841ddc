#pragma once

#include "pattern.cuh"

// clang-format off
// Fills the shared memory of every SM, as an earlier kernel may.
__global__ void fill_shared_memory(Pattern pattern, int words) {
    extern __shared__ u64 shared[];
    for (int at = threadIdx.x; at < words; at += blockDim.x) ((volatile u64*)shared)[at] = pattern_word(pattern, at);
}

void leave_in_shared_memory(Pattern pattern) {
    int bytes, sms;
    SETUP(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0) | cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
    SETUP(cudaFuncSetAttribute(fill_shared_memory, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    fill_shared_memory<<<2 * sms, 256, bytes>>>(pattern, bytes / 8);
}
// clang-format on
