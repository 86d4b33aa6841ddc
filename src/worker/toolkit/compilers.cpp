#include "worker/toolkit/compilers.h"

#include "support/files.h"

#include <unistd.h>

namespace culimit {

std::optional<std::string> find_nvcc(const Toolkit& toolkit) {
    const auto nvcc_of = [](const Toolkit& one) {
        const std::string path = one.root + "/bin/nvcc";
        return !one.root.empty() && access(path.c_str(), X_OK) == 0 ? std::optional(path)
                                                                    : std::nullopt;
    };
    if (nvcc_of(toolkit)) {
        return nvcc_of(toolkit);
    }
    for (const Toolkit& other : find_toolkits()) {
        if (nvcc_of(other) &&
            (toolkit.root.empty() || other.cuda_major() == toolkit.cuda_major())) {
            return nvcc_of(other);
        }
    }
    return std::nullopt;
}

bool has_host_compiler() {
    return std::ranges::any_of(program_folders(), [](const fs::path& folder) {
        return access((folder / kHostCompiler).c_str(), X_OK) == 0;
    });
}

bool is_plain_cpp(const Program& program) {
    return contains(std::array{".cpp", ".cc", ".cxx", ".c"},
                    lowered(fs::path(program.files.front().path).extension().string()));
}

bool sets_optimization(const Program& program) {
    return std::ranges::any_of(program.options,
                               [](const std::string& one) { return one.starts_with("-O"); });
}

std::string missing_compiler(const UserCall& call, const Toolkit& toolkit, int architecture) {
    if ((call.kind == CodeKind::kernel_source || (call.has_formulas() && architecture != 0)) &&
        toolkit.library("nvrtc") == nullptr) {
        return "it needs a toolkit with NVRTC";
    }
    const bool builds_function = call.kind == CodeKind::function_source;
    if (builds_function && !is_plain_cpp(*call.program) && !find_nvcc(toolkit)) {
        return formatted("it needs a toolkit with nvcc, to build {}", call.file);
    }
    if ((builds_function || (call.has_formulas() && architecture == 0)) && !has_host_compiler()) {
        return formatted("it needs {} on PATH, to build {}", kHostCompiler,
                         builds_function ? call.file : "its formulas");
    }
    return {};
}

} // namespace culimit
