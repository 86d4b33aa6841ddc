// Makes a program that goes wrong as small as still does.
#pragma once

#include "worker/compiler/bench.h"

namespace culimit::compiler {

// `attempt` is the program's, with only those wrong results that are to be followed. The inputs of
// the result name the plainest values for which it is wrong.
Program shrunk(const Program& program, const Attempt& attempt, Bench& bench);

} // namespace culimit::compiler
