// The hunt of the compiler: each operation alone, then batches of random programs, and a case of
// its own for each program that a batch has shrunk.
#pragma once

#include "runner/hunt/side_search.h"

namespace culimit {

inline constexpr std::string_view kCompilerTarget = "compiler";

std::unique_ptr<SideSearch> compiler_search();

} // namespace culimit
