// A program as a CUDA kernel. One in PTX is a single asm statement, which only ptxas looks into.
#pragma once

#include "model/compiler/program.h"

#include <span>

namespace culimit::compiler {

// Otherwise the compiler could round a product and a sum together.
inline constexpr std::string_view kUnfused = "--fmad=false";

// Of that position in a unit.
std::string kernel_name(std::size_t position);

// Each kernel takes the memory of one launch, a 1, and then the program's parameters.
std::string unit_source(std::span<const Program> programs);

// Only the statements, in the program's language.
std::vector<std::string> source_lines(const Program& program);

} // namespace culimit::compiler
