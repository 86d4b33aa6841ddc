// Numbers the rows of a matrix 16 wide, in tiles of 16 x 16.

// A grid has at most 65,535 blocks along y. One more is refused, and a grid cut to that misses
// rows.
__global__ void broken(int* out, int rows) {
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows) {
        out[row * 16 + threadIdx.x] = row;
    }
}

__global__ void mended(int* out, int rows) {
    for (size_t row = blockIdx.y * blockDim.y + threadIdx.y; row < rows;
         row += gridDim.y * blockDim.y) {
        out[row * 16 + threadIdx.x] = row;
    }
}
