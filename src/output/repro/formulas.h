// A buffer's content as CUDA C++.
#pragma once

#include "model/plan/plan.h"

namespace culimit {

// A lambda from an index to the value there. `count` is the buffer's.
std::string value_lambda(const Source& source, ElementType type, u64 count);

// What a plan's lambdas need declared before them.
std::string formula_helpers(const Plan& plan);

std::string pattern_literal(const Pattern& pattern);

} // namespace culimit
