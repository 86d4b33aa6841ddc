// A hunt's findings as a scenario, which replays them on any stack.
#pragma once

#include "model/result/hunt_record.h"

namespace culimit {

// Each finding's case, and then its right neighbour.
std::string findings_scenario(const std::vector<Finding>& findings);

} // namespace culimit
