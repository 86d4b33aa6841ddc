// What a run holds that has nothing to do with the cases that are filed.
#pragma once

#include "model/result/report.h"

#include <set>

namespace culimit {

// Takes out the user's code, with its cases and their results, but for that of those sweeps. Gives
// whether there was any.
bool remove_other_code(Report& report, const std::set<std::string_view>& filed_sweeps);

// Those that CUDA is not known to read keep only their names. Gives their values.
std::vector<std::string> withhold_unknown_variables(Environment& environment);

} // namespace culimit
