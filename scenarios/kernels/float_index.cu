// Resamples a signal, to the nearest element.

// With a float for Position, the elements past 2^24 are taken from the even places alone.
template <class Position> __global__ void resample(const int* in, int* out, int n, float step) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = in[min(static_cast<int>(static_cast<Position>(i) * step), n - 1)];
    }
}
