// The end of the reproducer of a user's code. The checks come first, out of reach of the user's
// macros, and then the user's own file, or what loads it.
#pragma once

#include "output/repro/listing.h"
#include "output/repro/repro.h"

namespace culimit {

// Gives the text that follows the namespace repro, and adds what it takes to build that.
std::string add_users_code(const ReproRequest& request, Listing& listing, Reproducer& reproducer);

} // namespace culimit
