// The numbers of a call of a user's code, at one point of a sweep.
#pragma once

#include "scenario/scope.h"

namespace culimit {

// `values` are those of the case, as the scope gives them. Throws InputError.
UserCall evaluate_call(const CallSpec& spec, const Named<Scalar>& values, Scope& scope);

} // namespace culimit
