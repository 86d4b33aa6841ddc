// What a library's manual requires of a call, beside what the call does.
#pragma once

#include "model/plan/plan.h"
#include "output/formats/document.h"

namespace culimit {

// Of a routine's plan whose call the manual allows.
Table requirements_met(const Plan& plan);

} // namespace culimit
