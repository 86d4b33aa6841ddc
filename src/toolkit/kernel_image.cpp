#include "toolkit/kernel_image.h"

#include "support/embedded.h"
#include "support/files.h"
#include "support/version.h"
#include "toolkit/nvrtc.h"

namespace culimit {
namespace {

// CUDA 13 dropped the GPUs before this architecture.
constexpr int kOldestForCuda13 = 75;

KernelImage compile_with(const Nvrtc& nvrtc, const Target& target) {
    const std::string version = nvrtc.full_version();
    if (nvrtc.major() > std::stoi(target.driver_cuda)) {
        throw CannotTest(formatted(
            "NVRTC {} is too new for this driver, which supports CUDA up to {}. Use an older "
            "toolkit or a newer driver",
            version, target.driver_cuda));
    }
    const std::vector<int> known = nvrtc.architectures();
    const auto after = std::upper_bound(known.begin(), known.end(), target.architecture);
    if (after == known.begin()) {
        throw CannotTest(formatted(
            "NVRTC {} is too new for this GPU: it starts at sm_{}, and the GPU is sm_{}. Use "
            "an older toolkit",
            version, known.front(), target.architecture));
    }
    // For a GPU that the toolkit does not know, the driver finishes the newest PTX that suits it.
    const int nearest = *std::prev(after);
    const bool exact = nearest == target.architecture;
    CompiledCode code =
        nvrtc.compile("kernels.cu", formatted("{}_{}", exact ? "sm" : "compute", nearest));
    return {{.kernels = KernelSource::nvrtc,
             .compiler = "NVRTC " + version,
             .code = exact ? "cubin" : "ptx",
             .options = std::move(code.options),
             .components = {{"nvrtc", {version, nvrtc.path()}}}},
            exact ? std::move(code.cubin) : std::move(code.ptx)};
}

KernelImage embedded_image() {
    return {{.kernels = KernelSource::embedded,
             .compiler = "nvcc " + fatbin_compiler_version(),
             .code = "fatbin"},
            std::string(embedded_file("kernels.fatbin").content)};
}

} // namespace

KernelImage build_kernels(const Toolkit& toolkit, const Target& target) {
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

Toolkit choose_toolkit(const std::vector<Toolkit>& toolkits, const Target& target) {
    constexpr std::string_view kPrefix = "libnvrtc.so.";
    for (const Toolkit& toolkit : toolkits) {
        const std::string* const nvrtc = toolkit.library("nvrtc");
        const std::string file = nvrtc != nullptr ? fs::path(*nvrtc).filename() : "";
        const long major =
            file.starts_with(kPrefix) ? std::strtol(&file[kPrefix.size()], nullptr, 10) : 0;
        if (major >= 11 && major <= std::stoi(target.driver_cuda) &&
            (major < 13 || target.architecture >= kOldestForCuda13)) {
            return toolkit;
        }
    }
    return {};
}

std::string explain_rejection(const ToolkitInfo& info, const Target& target,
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
