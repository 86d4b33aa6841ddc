// Doubles each element.

// Each thread takes four, and nothing takes the rest.
__global__ void drops_tail(const float* in, float* out, int n) {
    const int group = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; group < n / 4 && k < 4; ++k) {
        out[4 * group + k] = 2 * in[4 * group + k];
    }
}

// The threads that round the last block up have no element, and write all the same.
__global__ void overruns(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 2 * in[i];
}

__global__ void mended(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = 2 * in[i];
    }
}
