// Adds 1 to each element, with one thread for each.

// The product is taken in 32 bits before it is widened, so thread 2^32 is thread 0 again.
__global__ void broken(unsigned char* data, size_t n) {
    const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] += 1;
    }
}

__global__ void mended(unsigned char* data, size_t n) {
    const size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) {
        data[i] += 1;
    }
}
