// Every built-in kernel. NVRTC, nvcc and the host device's C++ compiler all compile this file.
#ifdef __CUDACC__
#include "gpu_primitives.cuh"
#endif

#include "content_kernels.cuh"
#include "fill.cuh"
#include "grid.cuh"
#include "index_width.cuh"
#include "vector_add.cuh"
#include "verify.cuh"
