#pragma once

#include "support/integers.h"

#include <string>

namespace culimit {

struct Dim3 {
    u32 x = 1;
    u32 y = 1;
    u32 z = 1;

    u64 volume() const { return checked_multiply(checked_multiply(x, y), z); }

    static void fields(auto& self, auto&& visit) {
        visit("x", self.x);
        visit("y", self.y);
        visit("z", self.z);
    }
};

// Which blocks must run at once: those of a cluster, or all of a cooperative grid.
enum class Grouping { none, cluster, cooperative };

struct LaunchShape {
    Dim3 grid;
    Dim3 block;
    // Dynamic shared memory, for each block.
    u32 shared_bytes = 0;
    Grouping grouping = Grouping::none;
    // In blocks.
    Dim3 cluster = {};

    u64 threads() const { return checked_multiply(grid.volume(), block.volume()); }
};

struct KernelLaunch {
    std::string kernel;
    LaunchShape shape;
};

// Enough blocks of one dimension for `threads`. Throws ValueError where the API cannot say it.
LaunchShape linear_launch(u64 threads, u64 block);

} // namespace culimit
