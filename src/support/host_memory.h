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

// Such as "; ulimit -v limits this process to 4 GiB of addresses", to follow a failure that it can
// cause. Empty where there is no such limit.
std::string address_limit_remark();

} // namespace culimit
