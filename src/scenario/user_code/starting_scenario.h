// A first scenario for kernels and functions of which only the signatures are known.
#pragma once

#include "scenario/user_code/size_guess.h"

namespace culimit {

struct StartingFile {
    CodeKind kind;
    // From the scenario's folder, as the options' paths are.
    std::string path;
    std::vector<std::string> options;
    GivenShapes shapes;
};

// Adds to `notes` what it guesses or leaves out. Throws InputError where nothing can be called.
std::string starting_scenario(const StartingFile& file, const std::vector<CalleeOutline>& callees,
                              std::vector<std::string>& notes);

} // namespace culimit
