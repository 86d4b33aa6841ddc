// What a buffer holds, as the Data of reproducer/buffers.h.
#pragma once

#include "output/repro/listing.h"

namespace culimit {

// Declares the data, unless the same has been, and gives its name.
std::string data_name(BufferId buffer, const Source& source, Listing& listing);

} // namespace culimit
