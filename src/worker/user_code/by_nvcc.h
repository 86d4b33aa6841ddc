// Builds what NVRTC cannot: whole .cu files, host functions, and formulas for the host device.
#pragma once

#include "worker/user_code/source_build.h"

namespace culimit {

// The function of a built shared object that calls the user's. See reproducer/function_thunk.h.
inline constexpr std::string_view kThunk = "culimit_call";

// The nvcc that builds a host function's file; none where the host's compiler does, or where the
// file needs one and there is none.
std::optional<std::string> nvcc_for(const Program& program, int architecture,
                                    const Toolkit& toolkit);

// All throw CannotTest.
Compilation kernel_by_nvcc(const CompileRequest& request, const Toolkit& toolkit);
Compilation build_function(const CompileRequest& request, const Toolkit& toolkit);
Compilation formulas_for_host(const CompileRequest& request);

} // namespace culimit
