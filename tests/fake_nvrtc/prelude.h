// Comes before a source that the stand-in for NVRTC compiles for the CPU. It serves kernels that
// have no barriers.
#pragma once

#include "worker/host/block_runner.h"

#include <cmath>
#include <cstdint>
#include <cstring>

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's own names.
#define __device__
#define __host__
#define __constant__
#define __shared__ thread_local
#define __forceinline__ inline
#define __launch_bounds__(...)
// NOLINTEND(bugprone-reserved-identifier)

using culimit::blockDim, culimit::blockIdx, culimit::gridDim, culimit::threadIdx;
using std::max, std::min;
