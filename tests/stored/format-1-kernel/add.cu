__global__ void add(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && i < LAST) {
        out[i] = in[i] + 1;
    }
}
