// A routine of a library, as the target of a hunt.
#pragma once

#include "runner/hunt/target.h"

namespace culimit {

// With a `library`, only the routine's calls of that one are hunted.
std::unique_ptr<const Target> routine_target(const Probe& routine, std::string_view library = {});

} // namespace culimit
