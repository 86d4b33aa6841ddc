// Every built-in kernel. NVRTC, nvcc and the host device's C++ compiler all compile this file.
#ifdef __CUDACC__
#include "gpu_primitives.cuh"
#endif

#include "fill.cuh"
#include "grid.cuh"
#include "index_width.cuh"
#include "vector_add.cuh"
#include "verify.cuh"

// These take NVRTC as long as all the rest, and only library calls need them.
#ifndef CULIMIT_WITHOUT_CONTENT
#include "content_kernels.cuh"
#endif
