// A plan's buffers and steps, as statements. They set the int `wrong`.
#pragma once

#include "output/repro/listing.h"
#include "output/repro/repro.h"

namespace culimit {

void print_steps(const ReproRequest& request, Listing& listing);

} // namespace culimit
