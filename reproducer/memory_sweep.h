// One visit of the memory under test.
#pragma once

#include "gpu_primitives.cuh"
#include "load_checks.h"
#include "sweep.cuh"

inline int sweep(void* memory, unsigned blocks, Sweep what) {
    // The address pattern counts from where the memory is.
    what.held.address = what.held.stride != 0 ? (u64)memory : 0;
    what.next.address = what.next.stride != 0 ? (u64)memory : 0;
    TEST(launch(sweep_memory, blocks, kSpanBlock, 0, memory, what, cleared_tallies(),
                cleared_log()));
    return found_wrong("memory", what.checks ? what.end - what.first : 0);
}
