// A kernel of a file of PTX or machine code, as the runtime's launches take it.
#pragma once

#include "require.h"

inline const void* kernel_in(const char* file, const char* symbol) {
    CUlibrary library;
    CUkernel kernel;
    SETUP(cudaFree(nullptr));
    SETUP(cuLibraryLoadFromFile(&library, file, nullptr, nullptr, 0, nullptr, nullptr, 0));
    SETUP(cuLibraryGetKernel(&kernel, library, symbol));
    return kernel;
}
