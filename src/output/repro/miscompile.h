// The short reproducer of a program that the compiler gets wrong.
#pragma once

#include "model/result/observation.h"
#include "output/repro/repro.h"

namespace culimit {

Reproducer print_miscompile_reproducer(const compiler::Program& program, const Observation& seen,
                                       std::string_view title, int architecture);

// The rules of its language that give the program one right answer, a sentence each.
std::vector<std::string> rules_behind(const compiler::Program& program);

} // namespace culimit
