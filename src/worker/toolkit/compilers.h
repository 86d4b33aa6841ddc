// Which compilers this machine has for a user's code. Nothing here runs one.
#pragma once

#include "model/user_code/call.h"
#include "worker/toolkit/toolkit.h"

namespace culimit {

inline constexpr std::string_view kHostCompiler = "c++";

// The toolkit's own, or else that of another of the same major version.
std::optional<std::string> find_nvcc(const Toolkit& toolkit);
bool has_host_compiler();
// Whether the host's compiler can build it too.
bool is_plain_cpp(const Program& program);
// Otherwise a host function is built with -O2.
bool sets_optimization(const Program& program);

// Why nothing here can compile the call for that architecture, where 0 is the host's. Empty where
// something can.
std::string missing_compiler(const UserCall& call, const Toolkit& toolkit, int architecture);

} // namespace culimit
