// A call of a Python function as a standalone script, which needs nothing of culimit.
#pragma once

#include "output/repro/repro.h"

namespace culimit {

// It has the case's shapes, ranges and checks, though other random values and no guards. None where
// the case has a formula, or used none of PyTorch, CuPy and NumPy.
std::optional<Reproducer> print_python_reproducer(const ReproRequest& request);

} // namespace culimit
