// A scenario may have a var that has the name of a parameter which a later release added. The name
// then still means the var, and the parameter stands at its default under another key.
#pragma once

#include "scenario/scenario.h"

namespace culimit {

// Whether the probe had been released before it had that parameter.
bool is_later_parameter(const Probe& probe, std::string_view name);

// That of the parameter's setting in the case.
std::string key_of(const CaseSpec& spec, std::string_view parameter);
// Null where the key is a var's.
const Parameter* parameter_at(const CaseSpec& spec, std::string_view key);

// Makes a default mean the parameters that it names, and not the case's vars.
void use_keys(const CaseSpec& spec, Expression& default_value);

} // namespace culimit
