// The #include lines of a source file.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace culimit {

struct Include {
    // With its quotes or angle brackets.
    std::string_view written;

    std::string_view path() const { return written.substr(1, written.size() - 2); }
};

// The name to include in its place, or none to leave it.
using IncludeRenamer = std::function<std::optional<std::string>(const Include&)>;

// Every line keeps its number, and the text ends with a newline.
std::string with_includes_renamed(std::string_view text, const IncludeRenamer& rename);

} // namespace culimit
