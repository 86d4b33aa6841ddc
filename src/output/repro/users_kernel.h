// The reproducer of a user's kernel: its formulas and checks first, out of reach of the user's
// macros, and then the user's own file.
#pragma once

#include "output/repro/listing.h"
#include "output/repro/repro.h"

namespace culimit {

// The formulas of one buffer, as the Data of reproducer/buffers.h.
std::string formula_data(const UserFormula& formula, Listing& listing);

// Such as " /* the i32 5 */" for a scalar, which is passed by its bits.
std::string remark_on_argument(const Plan& plan, std::size_t argument);

// `ours` defines run(kernel).
std::string with_users_file(const KernelCall& call, std::string_view ours);

// The program's headers, and those of its options that nvcc has too.
void add_users_options(const Program& program, Reproducer& reproducer);

} // namespace culimit
