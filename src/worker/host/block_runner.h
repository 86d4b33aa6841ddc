// Runs a kernel's blocks on one CPU thread.
#pragma once

#include "worker/host/host_kernels.h"
#include "worker/host/host_primitives.h"

#include <utility>

namespace culimit {

template <auto Kernel, class... Arguments>
void run_blocks_with(const LaunchShape& shape, u64 first, u64 end, const Arguments... arguments) {
    const Dim3 grid = gridDim = shape.grid;
    const Dim3 block = blockDim = shape.block;
    blockIdx = {static_cast<u32>(first % grid.x), static_cast<u32>(first / grid.x % grid.y),
                static_cast<u32>(first / grid.x / grid.y)};
    for (u64 number = first; number < end; ++number) {
        for (u32 z = 0; z < block.z; ++z) {
            for (u32 y = 0; y < block.y; ++y) {
                for (u32 x = 0; x < block.x; ++x) {
                    threadIdx = {x, y, z};
                    Kernel(arguments...);
                }
            }
        }
        if (++blockIdx.x == grid.x) {
            blockIdx.x = 0;
            if (++blockIdx.y == grid.y) {
                blockIdx.y = 0;
                ++blockIdx.z;
            }
        }
    }
}

template <auto Kernel, class Signature = decltype(Kernel)> struct BlockRunner;

template <auto Kernel, class... Parameters> struct BlockRunner<Kernel, void (*)(Parameters...)> {
    static void run_blocks(const LaunchShape& shape, void** arguments, u64 first, u64 end) {
        [&]<std::size_t... At>(std::index_sequence<At...> /*positions*/) {
            run_blocks_with<Kernel>(shape, first, end, *static_cast<Parameters*>(arguments[At])...);
        }
        (std::index_sequence_for<Parameters...>{});
    }
};

} // namespace culimit
