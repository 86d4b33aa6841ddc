// The step that keeps up a load, as a loop.
#pragma once

#include "output/repro/listing.h"

namespace culimit {

void print_load(const Load& load, Listing& listing);

} // namespace culimit
