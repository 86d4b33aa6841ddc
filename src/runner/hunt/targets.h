// What a hunt's command line names.
#pragma once

#include "runner/hunt/target.h"

namespace culimit {

// The names are of routines or libraries; none stands for every routine. Throws InputError.
Targets hunt_targets(const std::vector<std::string>& names);

} // namespace culimit
