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

struct Subject {
    fs::path program;
    std::string device;
    // Where its runs are kept.
    fs::path folder;
};

// These run the program as a user would.
std::vector<Figure> measure_suites(const Subject& subject);
std::vector<Figure> measure_libraries(const Subject& subject);
std::vector<Figure> measure_hunt(const Subject& subject);
std::vector<Figure> measure_workload(const Subject& subject);
std::vector<Figure> measure_compiler_hunt(const Subject& subject);
std::vector<Figure> measure_torch_hunt(const Subject& subject);
std::vector<Figure> measure_small_cases(const Subject& subject);
std::vector<Figure> measure_loads(const Subject& subject);
std::vector<Figure> measure_recovery(const Subject& subject);

// Opens the GPU in this process.
std::vector<Figure> measure_kernels(const Subject& subject);

} // namespace culimit
