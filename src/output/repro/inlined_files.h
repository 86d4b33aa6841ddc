// The files of kernels/ and reproducer/, as text for a program that stands alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace culimit {

// Each once, with those that it includes in their places.
std::string inlined_files(const std::vector<std::string>& names,
                          std::vector<std::string> left_out = {});

// The file of kernels/ that defines a kernel.
std::string file_of_kernel(std::string_view name);

} // namespace culimit
