// Checks the names that a case uses, also in branches that no point of its sweep will take.
#pragma once

#include "scenario/scenario.h"

namespace culimit {

// Adds to the case those of the scenario's vars that it uses, and returns every name that it uses.
// Throws InputError for an unknown name.
std::vector<std::string> resolve_names(CaseSpec& spec, const Named<Setting>& scenario_vars);

// Those that are no constants, each under the parameter or var that it sets, if any.
Named<const Setting*> all_settings(const CaseSpec& spec);

// The names that a case sweeps or searches.
std::vector<std::string> varied_names(const CaseSpec& spec);

} // namespace culimit
