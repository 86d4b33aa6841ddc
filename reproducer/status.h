#pragma once

#include "require.h"

inline void print_versions() {
    cudaDeviceProp gpu;
    int driver;
    SETUP(cudaFree(nullptr));
    SETUP(cudaGetDeviceProperties(&gpu, 0));
    SETUP(cudaDriverGetVersion(&driver));
    printf("%s, driver for CUDA %d, nvcc %d.%d.%d\n", gpu.name, driver, __CUDACC_VER_MAJOR__,
           __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__);
    fflush(stdout);
}

template <class GetProperty> void print_version(const char* library, GetProperty get) {
    int version[3];
    for (int part = 0; part < 3; ++part) {
        SETUP(get(static_cast<libraryPropertyType>(part), &version[part]));
    }
    printf("%s %d.%d.%d\n", library, version[0], version[1], version[2]);
    fflush(stdout);
}

template <class Kernel, class... Arguments>
cudaError_t launch(Kernel* kernel, dim3 grid, dim3 block, size_t shared_bytes,
                   Arguments... arguments) {
    void* addresses[] = {&arguments..., nullptr};
    return cudaLaunchKernel((const void*)kernel, grid, block, addresses, shared_bytes, nullptr);
}
