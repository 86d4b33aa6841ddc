// Sets a matrix to 1, with its size worked out in bytes as for an allocation.

// With 32 bits for Bytes, 24000 * 100000 * sizeof(float) is 1,010,065,408 and not 9,600,000,000.
template <class Bytes> __global__ void set_matrix(float* out, unsigned rows, unsigned cols) {
    const Bytes bytes = static_cast<Bytes>(rows) * cols * sizeof(float);
    const size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < bytes / sizeof(float)) {
        out[i] = 1;
    }
}
