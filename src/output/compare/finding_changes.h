// Which findings came and went between hunts.
#pragma once

#include "output/compare/comparison.h"

namespace culimit {

// Each hunt is held against the one before it, or in a fleet against the first. Throws InputError
// where some of the set are hunts and some are not.
void find_changed_findings(RunSet& set);

} // namespace culimit
