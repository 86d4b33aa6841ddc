// Compiles a user's kernel, or the formulas of a call, with the toolkit's NVRTC.
#pragma once

#include "worker/user_code/compilation.h"

namespace culimit {

// Both throw CannotTest. A file that NVRTC refuses goes to nvcc, where there is one.
Compilation kernel_by_nvrtc(const CompileRequest& request, const Toolkit& toolkit);
Compilation formulas_by_nvrtc(const CompileRequest& request, const Toolkit& toolkit);

} // namespace culimit
