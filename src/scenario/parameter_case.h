// Parameters that a case names in another letter case than their probe does.
#pragma once

#include "probes/probe.h"
#include "scenario/json/node.h"

namespace culimit {

// Respells the keys of the case's params, sweep and search. A swept name that is also a var, or
// that an expression spells in the same way, stays the user's own. Throws InputError.
void respell_parameters(JsonNode& entry, const Probe& probe, const JsonNode* scenario_vars);

} // namespace culimit
