// The parts of a case's id, which needs no quoting in a shell.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace culimit {

std::string name_label(std::string_view name);

// "0.9 * device.free_memory" becomes "0.9xdevice.free_memory".
std::string value_label(std::string_view written);

// Those whose id matches one of the shell patterns, or is one of them or lies under it.
bool id_matches(const std::string& id, const std::vector<std::string>& patterns);

// The same for two ids that differ only in the order of their keys.
std::string with_keys_sorted(std::string_view id);

} // namespace culimit
