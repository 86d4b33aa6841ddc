// The names of a library's kernels.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace culimit {

// Stands between the names of one call's kernels.
inline constexpr std::string_view kKernelSeparator = " + ";

std::vector<std::string_view> split_kernels(std::string_view text);

// What the instances of a kernel share: a template's name without its arguments, or the start of a
// generated name without its architecture, types and tile.
std::string kernel_family(std::string_view name);

// Of each kernel of a call, once, in alphabetical order.
std::vector<std::string> families_in(std::string_view text);
std::string families_text(std::string_view text);

// Whether the families of one call's kernels are all among the other's. A helper, such as the sum
// of a split product, is launched for some shapes only.
bool share_families(std::vector<std::string> left, std::vector<std::string> right);

} // namespace culimit
