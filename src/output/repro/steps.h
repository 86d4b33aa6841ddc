// The steps of a built-in probe's plan, as statements of main.
#pragma once

#include "model/plan/plan.h"

namespace culimit {

// They set the int `wrong`.
std::string step_statements(const Plan& plan);

} // namespace culimit
