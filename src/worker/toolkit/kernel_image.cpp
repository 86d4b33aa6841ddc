#include "worker/toolkit/kernel_image.h"

#include "support/embedded.h"
#include "support/version.h"
#include "worker/toolkit/nvrtc.h"

namespace culimit {
namespace {

// CUDA 13 dropped the GPUs before this architecture.
constexpr int kOldestForCuda13 = 75;

KernelImage compile_with(const Nvrtc& nvrtc, const KernelTarget& target) {
    const std::string version = nvrtc.full_version();
    std::string source;
    for (const std::string& group : target.kernel_groups) {
        source += formatted("#define CULIMIT_WITH_{}\n", group);
    }
    source += embedded_file("kernels.cu").content;
    SourceUnit unit = with_embedded_headers("kernels.cu", source);
    if (target.needs_source_lines) {
        unit.options.emplace_back("-lineinfo");
    }
    if (target.architecture == kHopper && std::stoi(version) >= 12) {
        // Its fastest instructions are in this variant alone.
        unit.options.emplace_back("--gpu-architecture=sm_90a");
    }
    if (contains(target.kernel_groups, "content") && std::stoi(version) >= 13) {
        // These kernels are many, and optimizing them takes most of a short run.
        unit.options.emplace_back("--split-compile=8");
    }
    CompiledCode code = nvrtc.compile(unit, target.architecture);
    return {{.kernels = KernelSource::nvrtc,
             .compiler = "NVRTC " + version,
             .code = code.cubin.empty() ? "ptx" : "cubin",
             .options = code.options,
             .components = {{"nvrtc", {version, nvrtc.path()}}}},
            code.image(),
            code.ptx};
}

// Why a toolkit cannot serve, judged by its files' names; empty where nothing shows.
std::string misfit(const Toolkit& toolkit, const KernelTarget& target) {
    const int major = toolkit.cuda_major();
    if (major > std::stoi(target.driver_cuda)) {
        return formatted("the toolkit is of CUDA {}, and so too new for this driver, which "
                         "supports CUDA up to {}. Use an older "
                         "toolkit or a newer driver",
                         major, target.driver_cuda);
    }
    if (major >= 13 && target.architecture < kOldestForCuda13) {
        return formatted("the toolkit is of CUDA {}, and so too new for this GPU: it starts at "
                         "sm_{}, and the GPU is sm_{}. Use an "
                         "older toolkit",
                         major, kOldestForCuda13, target.architecture);
    }
    return major != 0 && major < 11
               ? formatted("the toolkit is of CUDA {}, and culimit needs 11.8 or later", major)
               : "";
}

KernelImage embedded_image() {
    return {{.kernels = KernelSource::embedded,
             .compiler = "nvcc " + fatbin_compiler_version(),
             .code = "fatbin"}};
}

} // namespace

std::string_view code_of(const ToolkitInfo& info, const std::string& bytes) {
    return info.kernels == KernelSource::embedded ? embedded_file("kernels.fatbin").content : bytes;
}

KernelImage build_kernels(const Toolkit& toolkit, const KernelTarget& target) {
    if (const std::string reason = misfit(toolkit, target); !reason.empty()) {
        throw CannotTest(formatted("{}: {}", toolkit.root, reason));
    }
    const std::string* const nvrtc = toolkit.library("nvrtc");
    KernelImage image = nvrtc != nullptr ? compile_with(Nvrtc(*nvrtc), target) : embedded_image();
    image.info.root = toolkit.root;
    return image;
}

ToolkitInfo describe_toolkit(const Toolkit& toolkit) {
    ToolkitInfo info{.root = toolkit.root};
    if (const std::string* const path = toolkit.library("nvrtc")) {
        const Nvrtc nvrtc(*path);
        info.components.emplace_back("nvrtc", Component{nvrtc.full_version(), nvrtc.path()});
    }
    return info;
}

Toolkit choose_toolkit(std::vector<Toolkit> toolkits, const KernelTarget& target) {
    std::erase_if(toolkits,
                  [&](const Toolkit& toolkit) { return !misfit(toolkit, target).empty(); });
    std::stable_partition(toolkits.begin(), toolkits.end(), [](const Toolkit& toolkit) {
        return toolkit.library("nvrtc") != nullptr;
    });
    return toolkits.empty() ? Toolkit{} : toolkits.front();
}

std::string explain_rejection(const ToolkitInfo& info, const KernelTarget& target,
                              std::string_view error) {
    const int major =
        std::min(std::stoi(target.driver_cuda), target.architecture < kOldestForCuda13 ? 12 : 99);
    return formatted("the driver (CUDA {}, sm_{}) cannot load the {} that {} built: {}. Bring a "
                     "CUDA {}.x toolkit that "
                     "knows this GPU, or only its NVRTC, and name it with --toolkit DIR",
                     target.driver_cuda, target.architecture, info.code, info.compiler, error,
                     major);
}

} // namespace culimit
