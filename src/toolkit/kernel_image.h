// The built-in kernels as the driver takes them, and the record of how they were built.
#pragma once

#include "toolkit/toolkit.h"

namespace culimit {

enum class KernelSource { nvrtc, embedded, host };

constexpr auto names_of(KernelSource /*tag*/) {
    return std::to_array<std::string_view>({"nvrtc", "embedded", "host"});
}

struct Component {
    std::string version;
    std::string path;
    // Why it could not be loaded.
    std::string error;

    static void fields(auto& self, auto&& visit) {
        visit("version", self.version);
        visit("path", self.path);
        visit("error", self.error);
    }
};

struct ToolkitInfo {
    std::string root;
    KernelSource kernels = KernelSource::host;
    // Such as "NVRTC 13.0.88".
    std::string compiler;
    // cubin or fatbin; or ptx, from which the driver's own compiler makes the machine code.
    std::string code;
    std::vector<std::string> options;
    // What was really loaded.
    Named<Component> components;

    static void fields(auto& self, auto&& visit) {
        visit("root", self.root);
        visit("kernels", self.kernels);
        visit("compiler", self.compiler);
        visit("code", self.code);
        visit("options", self.options);
        visit("components", self.components);
    }
};

struct KernelImage {
    ToolkitInfo info;
    std::string bytes;
    // What the bytes were made from, where NVRTC made them.
    std::string ptx;
};

// What the kernels have to run on.
struct Target {
    // Such as 90 for sm_90.
    int architecture;
    // The newest CUDA that the driver supports, such as "13.0".
    std::string driver_cuda;
    // The optional groups of kernels/kernels.cu that are needed.
    std::vector<std::string> kernel_groups;
    bool needs_source_lines = false;
};

// By the toolkit's NVRTC; with none, the embedded fatbin. Throws CannotTest.
KernelImage build_kernels(const Toolkit& toolkit, const Target& target);

// Loads a toolkit's NVRTC to read its version, with no GPU. Throws CannotTest.
ToolkitInfo describe_toolkit(const Toolkit& toolkit);

// The first of the toolkits that suits the driver and the GPU, one with NVRTC if there is any; an
// empty toolkit where none does.
Toolkit choose_toolkit(std::vector<Toolkit> toolkits, const Target& target);

// Which toolkit to bring when the driver has rejected an image.
std::string explain_rejection(const ToolkitInfo& info, const Target& target,
                              std::string_view error);

} // namespace culimit
