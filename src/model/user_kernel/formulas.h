// The fill and expect formulas of a call, as CUDA C++. The case's numbers and salts are arguments,
// so one compile serves a sweep.
#pragma once

#include "model/user_kernel/call.h"

namespace culimit {

// The kernels of the buffer that is that argument. `job` is "fill", "verify" or "list".
std::string formula_kernel(std::string_view job, std::size_t argument);
std::vector<std::string> formula_kernels(const KernelCall& call);

// The buffer whose hash(i) the expect of that argument means: itself if its fill has one, or else
// the only one whose fill has. None where that is ambiguous.
std::optional<std::size_t> owner_of_hash(const std::vector<KernelArgument>& arguments,
                                         std::size_t argument);

// The struct Formulas, and for each buffer that has a formula its RuleN. `specifiers` come before
// each formula's function. The compiler's messages name a formula as in "args[1].expect".
std::string formula_declarations(const KernelCall& call, std::string_view specifiers);

// A whole file for NVRTC; empty where no buffer has a formula.
std::string formula_source(const KernelCall& call);

// The bits of a Formulas.
std::vector<u64> formula_words(const KernelCall& call, u64 salt);

} // namespace culimit
