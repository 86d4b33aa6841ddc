// The reproducer of a user's kernel: its formulas and checks first, out of reach of the user's
// macros, and then the user's own file.
#pragma once

#include "output/repro/repro.h"

namespace culimit {

// What follows the includes and the macros SETUP and TEST.
std::string users_kernel_program(const Plan& plan);

// The program's headers, and those of its options that nvcc has too.
void add_users_options(const Program& program, Reproducer& reproducer);

} // namespace culimit
