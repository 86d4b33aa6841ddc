// Makes the programs that a search runs.
#pragma once

#include "model/compiler/program.h"

namespace culimit::compiler {

Operations usable_operations(Language language, int architecture);

// Each takes a few families of operations and a few types, so that they meet each other often. It
// has only those operations, apart from its inputs and outputs.
std::vector<Program> random_programs(Language language, const Operations& operations, u64 seed,
                                     u64 count);

// The least that shows whether the GPU agrees with the operation's meaning.
Program program_of_one(Language language, const Operation& operation);

} // namespace culimit::compiler
