// Explains a wrong product as a sum that lacks some terms, where that is what it is.
#pragma once

#include "worker/checks/evidence.h"

namespace culimit {

// Adds `missing_terms` to the details if every element lacks the same terms: its last ones, which
// `lost_terms` then counts too, or a few of each tile.
void look_for_lost_terms(const Check& check, Checker& checker, Observation& seen);

} // namespace culimit
