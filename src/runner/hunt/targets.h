// What a hunt's command line names.
#pragma once

#include "runner/hunt/side_search.h"
#include "runner/hunt/target.h"

namespace culimit {

// The names are of routines, libraries or the compiler; none stands for all. Both throw InputError.
Targets hunt_targets(const std::vector<std::string>& names);
SideSearches side_searches(const std::vector<std::string>& names);

} // namespace culimit
