// The end of each --help: examples and exit codes.
#pragma once

#include <string>

namespace culimit {

// With no command, the first example of each.
std::string help_examples(std::string_view command);

} // namespace culimit
