// Reproducers of copies and memsets, up to their closing statements.
#pragma once

#include "model/plan/plan.h"

namespace culimit {

std::string copy_program(const Plan& plan, const Copy& copy);

} // namespace culimit
