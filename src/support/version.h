#pragma once

#include <string>

namespace culimit {

std::string culimit_version();

// The nvcc that built the embedded fatbin, such as "13.0.88".
std::string fatbin_compiler_version();

// The newest GPU family that it has machine code for, such as 120.
int newest_fatbin_architecture();

// The C++ compiler that built this binary, and so the host device's kernels.
std::string host_compiler_version();

} // namespace culimit
