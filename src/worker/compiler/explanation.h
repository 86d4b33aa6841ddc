// What is said of one program that went wrong.
#pragma once

#include "worker/compiler/bench.h"

namespace culimit::compiler {

Observation failure_of(const Program& program, const Attempt& attempt);

// Compiles it in other ways, and adds the stage at fault and any workaround that was right.
void explain(Observation& failure, const Program& program, Bench& bench);

} // namespace culimit::compiler
