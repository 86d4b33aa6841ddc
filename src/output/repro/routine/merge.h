// Makes one function of the statements of two cases that differ in their sizes.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace culimit {

// Where the two differ, `condition` chooses the first. None where they are too unlike.
std::optional<std::vector<std::string>> merged_statements(const std::vector<std::string>& first,
                                                          const std::vector<std::string>& second,
                                                          const std::string& condition);

} // namespace culimit
