// Explains a wrong product as a sum that stopped early, where that is what it is.
#pragma once

#include "worker/checks/evidence.h"

namespace culimit {

// Adds `lost_terms` to the details if every element is the sum without that many of its last terms.
void look_for_lost_tail(const Check& check, Checker& checker, Observation& seen);

} // namespace culimit
