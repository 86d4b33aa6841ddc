// Each thread sets a tile of 16 elements.

// n + 15 wraps for the 15 sizes just under 2^32, and there are then no tiles.
template <class Count> __global__ void set_tiles(unsigned char* out, Count n) {
    const Count tiles = (n + 15) / 16;
    const size_t tile = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    for (size_t i = 16 * tile; tile < tiles && i < 16 * tile + 16 && i < n; ++i) {
        out[i] = i % 251;
    }
}
