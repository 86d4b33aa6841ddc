#pragma once

#include "output/compare/comparison.h"

namespace culimit {

// Each regression is a failure, and each gap that gives exit code 3 is an error.
std::string comparison_junit(const Comparison& comparison);
std::string fault_junit(const FaultHistory& history);

} // namespace culimit
