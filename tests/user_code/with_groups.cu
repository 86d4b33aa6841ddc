#include <cooperative_groups.h>

namespace cg = cooperative_groups;

// Each element is read back by another thread, after the barrier.
__global__ void two_steps(const float* in, float* out, long n) {
    const cg::grid_group grid = cg::this_grid();
    for (long i = grid.thread_rank(); i < n; i += grid.size()) {
        out[n - 1 - i] = in[n - 1 - i] + 1;
    }
    grid.sync();
    for (long i = grid.thread_rank(); i < n; i += grid.size()) {
        out[i] *= 2;
    }
}
