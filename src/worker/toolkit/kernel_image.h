// The built-in kernels as the driver takes them, and the record of how they were built.
#pragma once

#include "model/result/environment.h"
#include "worker/toolkit/toolkit.h"

namespace culimit {

struct KernelImage {
    ToolkitInfo info;
    // Empty for the embedded fatbin, which is large, and which every process has.
    std::string bytes;
    // What the bytes were made from, where NVRTC made them.
    std::string ptx;
};

// What the driver is given. A NUL follows it.
std::string_view code_of(const ToolkitInfo& info, const std::string& bytes);

// What the kernels have to run on.
struct KernelTarget {
    // Such as 90 for sm_90.
    int architecture;
    // The newest CUDA that the driver supports, such as "13.0".
    std::string driver_cuda;
    // The optional groups of kernels/kernels.cu that are needed, and the libraries under test.
    std::vector<std::string> kernel_groups;
    bool needs_source_lines = false;
};

// By the toolkit's NVRTC; with none, the embedded fatbin. Throws CannotTest.
KernelImage build_kernels(const Toolkit& toolkit, const KernelTarget& target);

// Loads a toolkit's NVRTC to read its version, with no GPU. Throws CannotTest.
ToolkitInfo describe_toolkit(const Toolkit& toolkit);

// The first of the toolkits that suits the driver and the GPU, one with NVRTC if there is any; an
// empty toolkit where none does.
Toolkit choose_toolkit(std::vector<Toolkit> toolkits, const KernelTarget& target);

// Which toolkit to bring when the driver has rejected an image.
std::string explain_rejection(const ToolkitInfo& info, const KernelTarget& target,
                              std::string_view error);

} // namespace culimit
