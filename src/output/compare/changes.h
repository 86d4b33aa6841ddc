// Finds the changes within one set of runs.
#pragma once

#include "output/compare/comparison.h"

namespace culimit {

void find_changes(RunSet& set, const CompareOptions& options);

} // namespace culimit
