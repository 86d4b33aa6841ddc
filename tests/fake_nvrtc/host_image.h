// What the stand-in for NVRTC gives as a cubin, and the fake driver runs: this head, and then a
// shared library with a HostKernel for each kernel.
#pragma once

#include <array>
#include <string>

inline constexpr std::string_view kHostImageMagic = "HOST";
inline const std::string kHostKernelPrefix = "host_kernel_";

struct HostImageHead {
    std::array<char, 8> magic{"HOST"};
    std::size_t bytes = 0;
};
