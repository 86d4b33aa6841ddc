// An element of a batch of matrices, or one part of a complex one.
#pragma once

#include "types.cuh"

namespace culimit {

struct Cell {
    // Otherwise it is in a gap between runs.
    bool inside;
    u64 row;
    u64 column;
    u64 batch;
    bool imaginary;
};

} // namespace culimit
