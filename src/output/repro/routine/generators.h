// The generators of kernels/ that a reproducer includes, and the constants that it gives them.
#pragma once

#include "output/repro/routine/draft.h"

namespace culimit {

// Includes the generator of that Content, declares its values, and gives their name.
std::string declare_values(const Source& content, const Array& array, Draft& draft);

} // namespace culimit
