// A program as a scenario has it, such as "v0 = input.s32(5); v1 = neg.s32(v0); output.s32(v1)".
#pragma once

#include "model/compiler/program.h"

namespace culimit::compiler {

std::string text_of(const Program& program);

// Throws ValueError, which names the statement.
Program parse_program(std::string_view text, Language language);

} // namespace culimit::compiler
