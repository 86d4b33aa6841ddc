// A first scenario for kernels of which only the signatures are known.
#pragma once

#include "model/user_kernel/signature.h"

namespace culimit {

struct KernelOutline {
    std::string entry;
    std::vector<KernelParameter> parameters;
    // As the source has them, where it could be read.
    std::vector<std::string> parameter_names;
};

struct StartingScenario {
    std::string text;
    // What was guessed, or left out, for each kernel.
    std::vector<std::string> notes;
};

// `source` is a path from the scenario's folder. Throws InputError where no kernel can be called.
StartingScenario starting_scenario(const std::string& source,
                                   const std::vector<KernelOutline>& kernels);

} // namespace culimit
