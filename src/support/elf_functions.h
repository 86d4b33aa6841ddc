// The functions that a shared object or a cubin defines. Nothing is loaded to find them.
#pragma once

#include "support/files.h"

namespace culimit {

struct ElfFunction {
    std::string symbol;
    // From the start of the loaded object.
    u64 address;
    bool is_exported;
    bool is_kernel;
};

// Throws ValueError for a file that cannot be read, or is not 64-bit ELF.
std::vector<ElfFunction> functions_in(const fs::path& file);

} // namespace culimit
