// A plan as a standalone CUDA program, which needs nothing of culimit.
#pragma once

#include "model/plan/plan.h"

namespace culimit {

struct Reproducer {
    std::string source;
    // For nvcc, as its header gives them. They build repro.cu into repro.
    std::vector<std::string> nvcc_arguments;
    // Those that a user's code includes or lies in, by their paths from repro.cu.
    std::vector<SourceFile> headers;
    // Whether it first runs a near case that is right.
    bool has_neighbour = false;
    // Then the fault is that it does not build.
    bool crashes_compiler = false;
    // It takes those arguments in nvcc's place for code that needs no CUDA. A script has none.
    std::string compiler = "nvcc";
    std::string file = "repro.cu";
};

struct ReproRequest {
    const Plan& plan;
    std::string title;
    // Such as 90; 0 where no GPU is known.
    int architecture;
    // For a trial of the compiler, the result to reproduce.
    std::optional<u64> trial_result;
    // For the sanitizer.
    bool keeps_source_lines = false;
    // Whether the device could put unmapped ranges around a buffer.
    bool maps_memory = true;
    // For a user's code: whether it is a function that ran on the host device, and the details of
    // its result.
    bool is_on_host = false;
    Named<Scalar> details;
};

// It exits 0 where all is right, 1 where it is not, and 2 where it could not be set up.
// The plan has no injected fault, and calls neither Python nor a library routine; routine/ prints
// the latter.
Reproducer print_reproducer(const ReproRequest& request);

std::string architecture_option(int architecture);
// For after the two slashes.
std::string as_comment(std::string_view text);
// The first lines of a reproducer: its title, how to build it, and its exit codes.
std::string header_comment(std::string_view title, const Reproducer& reproducer);

} // namespace culimit
