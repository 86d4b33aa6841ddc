// Host code that NVRTC cannot be made to pass over.
#include <algorithm>
#include <complex>
#include <vector>

struct Table {
    std::vector<std::complex<float>> values;
};

__global__ void saxpy(const float* x, const float* y, float* out, float a, size_t n) {
    const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = a * x[i] + y[i];
    }
}

size_t size_of(const Table& table) {
    return std::max<size_t>(table.values.size(), 1);
}
