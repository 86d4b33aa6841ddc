// Finds the kernel or the function that a scenario names, or says why it cannot.
#pragma once

#include "worker/user_code/compilation.h"

namespace culimit {

// An empty kernel whose mangled name tells the entry's parameter types, also where the entry is
// extern "C".
inline constexpr std::string_view kCarrier = "culimit_signature";

// For a kernel's source that compiles, though not with that entry. The PTX may be empty.
Compilation explain_entry(const CompileRequest& request, const std::string& ptx,
                          const std::string& log);

// In PTX, a cubin, a fatbin or a shared object.
Compilation find_in_compiled(const CompileRequest& request);

} // namespace culimit
