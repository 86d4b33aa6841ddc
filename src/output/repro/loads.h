// Reproducers of sustained loads, up to their closing statements.
#pragma once

#include "model/plan/plan.h"

namespace culimit {

std::string load_program(const Plan& plan, const Load& load);

} // namespace culimit
