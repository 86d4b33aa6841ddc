// Reads the "args" of a user's code, and lays out those that have members.
#pragma once

#include "scenario/scenario.h"

namespace culimit {

// Adds them to a call whose kind and reference are known. Throws InputError.
void read_arguments(const JsonNode& node, CallSpec& call);

} // namespace culimit
