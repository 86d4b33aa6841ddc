#include <cuda_fp8.h>

enum class Mode { plain, negated };

struct Params {
    bool is_on;
    const float4* __restrict__ in;
    __nv_fp8_e4m3* out;
    float4 weights;
    short unused[3];
    Mode mode;
    long n;
};

__global__ void dot_to_fp8(const Params params) {
    const long i = long(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < params.n) {
        const float4 v = params.in[i];
        const float4 w = params.weights;
        const float dot = v.x * w.x + v.y * w.y + v.z * w.z + v.w * w.w;
        params.out[i] = __nv_fp8_e4m3(params.mode == Mode::negated ? -dot : dot);
    }
}
