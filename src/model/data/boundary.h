// The places where indices and offsets tend to break.
#pragma once

#include "support/integers.h"

#include <string>
#include <vector>

namespace culimit {

// Such as "2^32 + 0 elements", "2^31 - 4 bytes" or "end + 0 elements", among `count` elements.
std::string nearest_boundary(i64 index, u64 count, u64 element_size);

// The first and the last element, and the two beside each boundary that lies between them.
std::vector<i64> boundary_indices(u64 count, u64 element_size);

} // namespace culimit
