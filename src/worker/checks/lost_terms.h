// Explains a wrong product as a sum that lacks some terms, where that is what it is.
#pragma once

#include "worker/checks/evidence.h"

namespace culimit {

// Adds `lost_terms` to the details if every element is the sum without that many of its last terms,
// or `missing_terms` if every element lacks the same few terms of each tile.
void look_for_lost_terms(const Check& check, Checker& checker, Observation& seen);

} // namespace culimit
