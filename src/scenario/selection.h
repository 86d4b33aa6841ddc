// From the names on a command line to scenarios.
#pragma once

#include "scenario/scenario.h"

namespace culimit {

inline constexpr std::string_view kDefaultSuite = "standard";

const std::vector<Scenario>& shipped_scenarios();

// A suite is a tag; `standard` includes `quick`.
std::vector<std::string> suite_names();
bool is_in_suite(const Scenario& scenario, std::string_view suite);

// Each name is a suite, a shipped scenario, a file or a folder of files. A scenario that is named
// twice runs once. Throws InputError.
std::vector<Scenario> select_scenarios(const std::vector<std::string>& names);

} // namespace culimit
