// One block numbers each row of a matrix.

// Both factors have 32 bits, and so has their product. Past 2^32 the rows land on the first ones.
__global__ void broken(unsigned char* out, unsigned cols) {
    const unsigned row = blockIdx.x;
    for (unsigned col = threadIdx.x; col < cols; col += blockDim.x) {
        out[row * cols + col] = row % 251;
    }
}

// The product turns negative past 2^31. It is taken unsigned, since a signed overflow is undefined
// and a compiler may happen to hide it.
__global__ void broken_signed(unsigned char* out, unsigned cols) {
    const unsigned row = blockIdx.x;
    for (unsigned col = threadIdx.x; col < cols; col += blockDim.x) {
        out[static_cast<int>(row * cols + col)] = row % 251;
    }
}

__global__ void mended(unsigned char* out, unsigned cols) {
    const size_t row = blockIdx.x;
    for (unsigned col = threadIdx.x; col < cols; col += blockDim.x) {
        out[row * cols + col] = row % 251;
    }
}
