// The benchmark's figures, each with the goal that holds on an H100.
#pragma once

#include "support/files.h"

namespace culimit {

struct Figure {
    std::string name;
    double value;
    std::string_view unit;
    double goal;
    bool higher_is_better;
};

// Runs the program as a user would, with its runs kept under `folder`.
std::vector<Figure> measure_runs(const fs::path& program, const std::string& device,
                                 const fs::path& folder);

// Opens the GPU in this process.
std::vector<Figure> measure_kernels(const std::string& device);

} // namespace culimit
