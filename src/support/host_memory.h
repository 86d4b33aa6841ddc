// How much memory the machine has for this process.
#pragma once

#include "support/files.h"

namespace culimit {

struct HostMemory {
    u64 total;
    u64 available;

    // What a case may take, which leaves the machine a fifth.
    u64 usable() const { return available / 5 * 4; }
};

// The machine's memory, held to the limits of this process's cgroup and those above it.
HostMemory read_host_memory(const fs::path& root = "/");

} // namespace culimit
