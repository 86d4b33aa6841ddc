// Runs a user's command as their shell would, with this process's streams and terminal.
#pragma once

#include "support/names.h"

namespace culimit {

// Gives its exit code, or 128 + N for signal N. A signal that would end this process meanwhile ends
// the command instead. A variable with an empty value is unset. Throws CannotTest.
int run_in_foreground(const std::vector<std::string>& words, const Named<std::string>& variables);

} // namespace culimit
