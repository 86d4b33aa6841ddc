// Kernels that need a real GPU, for launches.json.
#include <cooperative_groups.h>
#include <cuda_fp8.h>

namespace cg = cooperative_groups;

// Each block takes its neighbour's number out of that block's shared memory.
extern "C" __global__ void swap_in_cluster(int* out) {
    __shared__ int own;
    const cg::cluster_group cluster = cg::this_cluster();
    own = blockIdx.x;
    cluster.sync();
    out[blockIdx.x] = *cluster.map_shared_rank(&own, cluster.block_rank() ^ 1);
    cluster.sync();
}

// The sum is whole only after the barrier.
extern "C" __global__ void count_blocks(int* total, int* out) {
    atomicAdd(total, 1);
    cg::this_grid().sync();
    out[blockIdx.x] = *static_cast<volatile int*>(total);
}

struct Scaling {
    const float* in;
    __nv_fp8_e4m3* e4m3;
    __nv_fp8_e5m2* e5m2;
    float2 factors;
};

extern "C" __global__ void to_fp8(Scaling scaling, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        scaling.e4m3[i] = __nv_fp8_e4m3(scaling.in[i] * scaling.factors.x);
        scaling.e5m2[i] = __nv_fp8_e5m2(scaling.in[i] * scaling.factors.y);
    }
}

extern "C" __global__ void copy_plainly(const float* in, float* out, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        out[i] = in[i];
    }
}

extern "C" __global__ void copy_by_fours(const float* in, float* out, int n) {
    for (int i = threadIdx.x; i < n / 4; i += blockDim.x) {
        reinterpret_cast<float4*>(out)[i] = reinterpret_cast<const float4*>(in)[i];
    }
}

extern "C" __global__ void take_last(const unsigned char* in, unsigned char* out, long n) {
    const unsigned offset = n - 1 - threadIdx.x;
    out[threadIdx.x] = in[offset] + 1;
}
