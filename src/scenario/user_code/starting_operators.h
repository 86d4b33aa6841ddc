// A first file of operators for Python functions of which only the signatures are known.
#pragma once

#include "scenario/user_code/starting_scenario.h"

namespace culimit {

// With `is_in_package`, the two files lie in one folder that has an __init__.py. Adds to `notes`
// what it leaves out. Throws InputError where nothing can be called.
std::string starting_operators(const StartingFile& file, bool is_in_package,
                               const std::vector<CalleeOutline>& callees,
                               std::vector<std::string>& notes);

} // namespace culimit
