// Allocates, fills and checks buffers for a function that ran on the CPU.
#pragma once

#include "require.h"

// There is no GPU to ask or to wait for.
inline void print_versions() {}
inline int cudaDeviceSynchronize() {
    return 0;
}

#include "data_checks.h"

// With an unmapped range on each side.
inline void* allocate_bytes(u64 bytes, u64 element_size, Memory /*memory*/, Guard guard,
                            Layout& layout) {
    layout = lay_out(bytes, guard, getpagesize());
    const u64 margin = reach_of(element_size);
    void* const range =
        mmap(nullptr, layout.mapped + 2 * margin, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    SETUP(range == MAP_FAILED ||
          mprotect((u8*)range + margin, layout.mapped, PROT_READ | PROT_WRITE) != 0);
    return (u8*)range + margin + layout.zone_before;
}

template <class... All> void fill(All... all) {
    fill_on_host(all...);
}

template <class... All> int check(All... all) {
    return check_on_host(all...);
}

#include "guard_zones.h"
