// The fill and expect formulas of a call, as CUDA C++. The case's numbers and salts are arguments,
// so one compile serves a sweep.
#pragma once

#include "model/user_code/call.h"

namespace culimit {

// The kernels of the buffer that is that argument. `job` is "fill", "verify", "list", or "wrap",
// which lists what would be expected if offsets into the inputs wrapped.
std::string formula_kernel(std::string_view job, std::size_t argument);
std::vector<std::string> formula_kernels(const UserCall& call);

// The buffer whose hash(i) the expect of that argument means: itself if its fill has one, or else
// the only one whose fill has. None where that is ambiguous.
std::optional<std::size_t> owner_of_hash(const std::vector<UserArgument>& arguments,
                                         std::size_t argument);

// The struct Formulas, and for each buffer that has a formula its RuleN. `specifiers` come before
// each formula's function. The compiler's messages name a formula as in "args[1].expect".
// With `wraps` it has two more words: where offsets wrap, and whether that counts bytes.
std::string formula_declarations(const UserCall& call, std::string_view specifiers,
                                 bool wraps = false);

// A whole file for NVRTC or for the host's compiler; empty where no buffer has a formula.
std::string formula_source(const UserCall& call, bool for_host = false);

// The bits of a Formulas.
std::vector<u64> formula_words(const UserCall& call, u64 salt);

} // namespace culimit
