// Every built-in kernel. NVRTC, nvcc and the host device's C++ compiler all compile this file.
#include "gpu_primitives.cuh"

#include "fill.cuh"
#include "grid.cuh"
#include "index_width.cuh"
#include "leftovers.cuh"
#include "resources.cuh"
#include "rest.cuh"
#include "sweep.cuh"
#include "vector_add.cuh"
#include "verify.cuh"

// Each of these groups takes NVRTC about as long as all the above, so a run names those it needs.
#if !defined(__CUDACC_RTC__) || defined(CULIMIT_WITH_content)
#include "content_kernels.cuh"
#endif

#if !defined(__CUDACC_RTC__) || defined(CULIMIT_WITH_generated)
#include "generated_kernels.cuh"
#endif

#if !defined(__CUDACC_RTC__) || defined(CULIMIT_WITH_tensor)
#include "tensor_kernels.cuh"
#endif

#if !defined(__CUDACC_RTC__) || defined(CULIMIT_WITH_copy)
#include "copied_kernels.cuh"
#endif

#if !defined(__CUDACC_RTC__) || defined(CULIMIT_WITH_sm)
#include "sm_storage.cuh"
#endif

#if !defined(__CUDACC_RTC__) || defined(CULIMIT_WITH_collective)
#include "collective_kernels.cuh"
#endif
#if !defined(__CUDACC_RTC__) || defined(CULIMIT_WITH_consensus)
#include "consensus_kernel.cuh"
#endif
#if !defined(__CUDACC_RTC__) || defined(CULIMIT_WITH_burn) || defined(CULIMIT_WITH_consensus)
#include "circulant_kernels.cuh"
#include "multiply.cuh"
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#include "multiply_tensor.cuh"
#endif
#endif
