// What a scenario can say, but its author hardly meant. Each could let a wrong case pass.
#pragma once

#include "scenario/scenario.h"

namespace culimit {

// Adds to the scenario's mistakes and warnings. `vars` are those that all of its cases share.
void find_likely_mistakes(Scenario& scenario, const Named<Setting>& vars);

// Warns where a list of values seems to hold a number with thousands separators, as [65,536] does.
void find_split_numbers(Scenario& scenario, const JsonNode& list);

} // namespace culimit
