// The values that programs are run on. They are the same in every run, so a case always repeats.
#pragma once

#include "model/compiler/program.h"

namespace culimit::compiler {

// Mostly one at or beside a boundary of the type.
i128 boundary_value(const Type& type, u64 random);

using Column = std::array<i128, kThreads>;

// Of an input or a parameter, which has that `position` among its program's. Where the statement
// names a value, the first launch has that, and the second has it among plainer ones.
Column given_values(const Statement& statement, u64 position, u64 launch);

} // namespace culimit::compiler
