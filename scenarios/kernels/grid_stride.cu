// Adds 1 to each element, in a loop that steps by the grid.

// A counter that wraps never reaches n. As people write it the loop has no end; this one gives up.
template <class Counter> __global__ void add_one(unsigned char* data, Counter n) {
    constexpr int kMostTurns = 3;
    const size_t stride = static_cast<size_t>(gridDim.x) * blockDim.x;
    auto i = static_cast<Counter>(static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x);
    for (int turn = 0; i < n && turn < kMostTurns; ++turn, i = static_cast<Counter>(i + stride)) {
        data[i] += 1;
    }
}
