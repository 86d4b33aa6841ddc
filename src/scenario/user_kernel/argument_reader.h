// The "args" of a user's kernel: read once, and evaluated at each point of a sweep.
#pragma once

#include "scenario/scope.h"

namespace culimit {

// Both throw InputError. `node` is null where there are no arguments.
std::vector<ArgumentSpec> read_arguments(const JsonNode* node);

// `values` are those of the case, as the scope gives them.
KernelCall evaluate_call(const KernelSpec& kernel, const Named<Scalar>& values, Scope& scope);

} // namespace culimit
