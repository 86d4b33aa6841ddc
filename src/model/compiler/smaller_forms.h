// The steps by which a program is shrunk.
#pragma once

#include "model/compiler/evaluation.h"

namespace culimit::compiler {

// The same program, whose first launch has the values of that input in every thread. The evaluation
// has a trace, here and below.
Program pinned(Program program, const Evaluation& evaluation, u64 input);

// What that output needs, without the others.
Program only_output(const Program& program, std::size_t output);

// Of those, which are some: the one whose values are the smallest.
u64 plainest_input(const Program& program, const Evaluation& evaluation, const Inputs& among);

// Programs that are one step smaller or plainer, the smallest first. A value that becomes an input
// or a literal is the one that it has for that input.
std::vector<Program> smaller_forms(const Program& program, const Evaluation& evaluation, u64 input);

} // namespace culimit::compiler
