// The built-in kernels, compiled for the CPU.
#pragma once

#include "model/device/launch_shape.h"

#include <string_view>
#include <vector>

namespace culimit {

inline constexpr u64 kHostSharedBytes = 227 * kKiB;

struct HostKernel {
    std::string_view name;
    // Runs blocks [first, end), numbered with x fastest.
    void (*run_blocks)(const LaunchShape& shape, void** arguments, u64 first, u64 end);

    // Runs the whole grid on all the CPUs that this process may use, and waits.
    void run(const LaunchShape& shape, void** arguments) const;
};

const std::vector<HostKernel>& host_kernels();

// Null where there is none of that name.
const HostKernel* find_host_kernel(std::string_view name);

u64 usable_cpus();

} // namespace culimit
