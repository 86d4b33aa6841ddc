// What a hunt's command line names.
#pragma once

#include "runner/hunt/side_search.h"
#include "runner/hunt/target.h"

namespace culimit {

// The names are of routines, libraries, the compiler or operators. None stands for all but the
// operators. Each throws InputError.
Targets hunt_targets(const std::vector<std::string>& names);
SideSearches side_searches(const std::vector<std::string>& names);
std::vector<std::string> operator_paths(const std::vector<std::string>& names);

// Whether they are scenarios, which are hunted apart from all else. Then the three above give
// nothing.
bool names_workload(const std::vector<std::string>& names);

inline bool names_operator_file(const std::string& name) {
    return lowered(name).ends_with(".py");
}

} // namespace culimit
