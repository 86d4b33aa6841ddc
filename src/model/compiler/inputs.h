// The values that programs are run on. They are the same in every run, so a case always repeats.
#pragma once

#include "model/compiler/program.h"

namespace culimit::compiler {

// Mostly one at or beside a boundary of the type.
i128 boundary_value(const Type& type, u64 random);

// Of an input or a parameter, which is that `column` among its program's. Where the statement names
// a value, the first launch has that, and the second has it among plainer ones.
i128 given_value(const Statement& statement, u64 column, u64 input);

} // namespace culimit::compiler
