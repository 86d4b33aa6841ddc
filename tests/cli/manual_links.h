#pragma once

#include <filesystem>
#include <string>
#include <vector>

// The links of the README and docs/ in that folder that lead to no file or heading.
std::vector<std::string> broken_links(const std::filesystem::path& root);
