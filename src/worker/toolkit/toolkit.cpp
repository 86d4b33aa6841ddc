#include "worker/toolkit/toolkit.h"

#include "model/result/environment.h"
#include "support/environment_variable.h"
#include "support/files.h"

#include <cstring>
#include <optional>
#include <set>
#include <sstream>

namespace culimit {
namespace {

// Where each layout keeps its libraries, under the folder that a user would name.
constexpr std::array kLibraryFolders{
    "targets/*-linux/lib", // NVIDIA's installers, conda from 12
    "lib64",
    "lib/*-linux-gnu", // distribution packages
    "lib",             // conda 11.8, CUDA 13 wheels
    ".",
    "[cn][uv]*/lib", // CUDA 11 and 12 wheels, in folders such as cublas and nvjitlink
};

// Where wheels put a toolkit, under an environment, its site-packages or their nvidia folder.
constexpr std::array kWheelFolders{"cu[0-9][0-9]", "nvidia/cu[0-9][0-9]", "nvidia",
                                   "lib/python3*/*-packages/nvidia/cu[0-9][0-9]",
                                   "lib/python3*/*-packages/nvidia"};

bool is_newer(const fs::path& left, const fs::path& right) {
    return precedes_by_version(right, left);
}

// A CUDA 13 wheel lies beside CUDA 12's folders, and is another toolkit.
bool is_in_wheel_toolkit(const fs::path& library, const fs::path& root) {
    const std::string first = *library.lexically_relative(root).begin();
    return first.size() == 4 && first.starts_with("cu") &&
           std::isdigit(static_cast<u8>(first[2])) != 0;
}

std::optional<Toolkit> toolkit_rooted_at(const fs::path& root) {
    for (const std::string_view folder : kLibraryFolders) {
        Toolkit toolkit;
        for (const std::string_view name : names_of_each(all_libraries())) {
            std::vector<fs::path> files =
                glob_in(root, formatted("{}/lib{}.so.[0-9]*", folder, name));
            std::erase_if(files, [&](const fs::path& file) {
                return !fs::exists(file) || is_in_wheel_toolkit(file, root);
            });
            if (!files.empty()) {
                toolkit.libraries.emplace_back(
                    name, fs::canonical(*std::min_element(files.begin(), files.end(), is_newer)));
            }
        }
        if (!toolkit.libraries.empty()) {
            toolkit.root = fs::canonical(root);
            return toolkit;
        }
    }
    return std::nullopt;
}

std::vector<Toolkit> toolkits_under(const fs::path& folder) {
    std::vector<fs::path> roots{folder};
    for (const std::string_view pattern : kWheelFolders) {
        const std::vector<fs::path> found = glob_in(folder, pattern);
        roots.insert(roots.end(), found.begin(), found.end());
    }
    std::vector<Toolkit> toolkits;
    for (const fs::path& root : roots) {
        if (std::optional<Toolkit> toolkit = toolkit_rooted_at(root)) {
            toolkits.push_back(std::move(*toolkit));
        }
    }
    return toolkits;
}

// The prefix of the first such program on PATH.
void add_prefix_of(const char* program, std::vector<fs::path>& folders) {
    std::error_code ignored;
    for (const fs::path& folder : program_folders()) {
        if (fs::exists(folder / program, ignored)) {
            folders.push_back(fs::weakly_canonical(folder / "..", ignored));
            return;
        }
    }
}

std::vector<fs::path> likely_folders() {
    std::vector<fs::path> folders;
    for (const char* const name : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"}) {
        folders.emplace_back(environment_variable(name));
    }
    add_prefix_of("nvcc", folders);
    folders.emplace_back("/usr/local/cuda");
    for (const char* const pattern :
         {"usr/local/cuda-*", "opt/cuda*", "opt/nvidia/hpc_sdk/*/*/cuda/[0-9]*"}) {
        std::vector<fs::path> found = glob_in("/", pattern);
        std::sort(found.begin(), found.end(), is_newer);
        folders.insert(folders.end(), found.begin(), found.end());
    }
    folders.emplace_back("/usr");
    add_prefix_of("python3", folders);
    folders.emplace_back("/usr/local");
    if (const std::string home = environment_variable("HOME"); !home.empty()) {
        folders.push_back(fs::path(home) / ".local");
    }
    std::erase(folders, fs::path());
    return folders;
}

} // namespace

int major_in_name(const std::string& library_path) {
    const std::size_t at = library_path.rfind(".so.");
    return at != std::string::npos
               ? static_cast<int>(std::strtol(&library_path[at + 4], nullptr, 10))
               : 0;
}

std::string Toolkit::missing_for(std::string_view name) const {
    const std::string* const path = library(name);
    if (path == nullptr) {
        return std::string(name);
    }
    const LibraryFacts& facts = library_facts(name);
    const bool stands_alone = major_in_name(*path) < facts.needs_companions_from;
    for (const std::string_view companion : facts.companions) {
        if (std::string missing = missing_for(companion); !stands_alone && !missing.empty()) {
            return missing;
        }
    }
    return {};
}

int Toolkit::cuda_major() const {
    for (const LibraryFacts& facts : all_libraries()) {
        if (const std::string* const path = library(facts.name);
            path != nullptr && facts.has_cudas_version) {
            return major_in_name(*path);
        }
    }
    return 0;
}

Toolkit toolkit_at(const std::string& folder) {
    std::error_code ignored;
    if (!fs::is_directory(folder, ignored)) {
        throw InputError(formatted("--toolkit {}: no such folder", folder));
    }
    std::vector<Toolkit> toolkits = toolkits_under(folder);
    if (toolkits.empty()) {
        throw InputError(formatted(
            "--toolkit {}: the folder holds no CUDA library, such as libnvrtc.so.12", folder));
    }
    return std::move(toolkits.front());
}

std::vector<std::string> header_folders(const Toolkit& toolkit) {
    std::vector<std::string> folders;
    for (const std::string_view folder : {"targets/*-linux/include", "include", "c*/include"}) {
        for (const std::string_view sign : {"cuda_fp16.h", "cuda/std", "crt", "cccl/cuda"}) {
            for (const fs::path& found : glob_in(toolkit.root, formatted("{}/{}", folder, sign))) {
                const fs::path holder = sign == "cuda/std" ? found.parent_path() : found;
                if (const std::string path = fs::weakly_canonical(holder.parent_path());
                    !contains(folders, path) && !is_in_wheel_toolkit(found, toolkit.root)) {
                    folders.push_back(path);
                }
            }
        }
    }
    return folders;
}

std::vector<Toolkit> find_toolkits() {
    std::vector<Toolkit> toolkits;
    std::set<std::string> seen;
    for (const fs::path& folder : likely_folders()) {
        for (Toolkit& toolkit : toolkits_under(folder)) {
            if (seen.insert(toolkit.libraries.front().second).second) {
                toolkits.push_back(std::move(toolkit));
            }
        }
    }
    return toolkits;
}

} // namespace culimit
