#include <cub/cub.cuh>

constexpr int kThreads = 128;

__global__ void __launch_bounds__(kThreads)
    subtract_max(const float* in, float* out, long rows, int cols) {
    using Reduce = cub::BlockReduce<float, kThreads>;
    __shared__ Reduce::TempStorage storage;
    __shared__ float row_max;
    const long start = long(blockIdx.x) * cols;
    float own = -INFINITY;
    for (int col = threadIdx.x; col < cols; col += kThreads) {
        own = fmaxf(own, in[start + col]);
    }
    own = Reduce(storage).Reduce(own, [](float left, float right) { return fmaxf(left, right); });
    if (threadIdx.x == 0) {
        row_max = own;
    }
    __syncthreads();
    for (int col = threadIdx.x; col < cols; col += kThreads) {
        out[start + col] = in[start + col] - row_max;
    }
}
