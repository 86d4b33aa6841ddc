#include "runner/sanitizer/program.h"

#include "support/programs.h"

#include <unistd.h>

#include <sstream>

namespace culimit {
namespace {

// Its line is like "Version 2026.1.0.0 (build 37182542) (public-release)".
std::string version_of(const std::string& path) {
    const std::string text = run_program({"timeout", "30", path, "--version"}).output;
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        if (word == "Version" && words >> word) {
            return word;
        }
    }
    throw CannotTest(formatted("--sanitize: {} does not run: {}", path, trimmed(text)));
}

} // namespace

Component find_sanitizer(const Toolkit& toolkit) {
    std::vector<fs::path> folders = program_folders();
    if (const fs::path root = toolkit.root; !root.empty()) {
        folders.insert(folders.begin(), {root / "bin", root / kSanitizer});
    }
    std::error_code ignored;
    for (const fs::path& folder : folders) {
        const fs::path path = fs::absolute(folder / kSanitizer, ignored);
        if (fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0) {
            return {version_of(path), path};
        }
    }
    throw CannotTest(
        formatted("--sanitize: there is no {} in the toolkit or on PATH, so nothing was checked. "
                  "It comes with NVIDIA's installers, and is cuda-sanitizer-api in conda-forge",
                  kSanitizer));
}

std::vector<std::string> sanitizer_options(SanitizerTool tool) {
    // A refused call is a case's own outcome, and no finding.
    std::vector<std::string> options{"--tool", std::string(name_of(tool)), "--report-api-errors",
                                     "no"};
    if (tool == SanitizerTool::memcheck) {
        // Otherwise an overrun may land in the next buffer, unseen.
        options.insert(options.end(), {"--padding", "4096"});
    }
    return options;
}

std::vector<std::string> sanitizer_command(const std::string& path, SanitizerTool tool,
                                           int log_descriptor) {
    std::vector<std::string> command = sanitizer_options(tool);
    command.insert(command.begin(), path);
    command.insert(command.end(), {"--log-file", formatted("/proc/self/fd/{}", log_descriptor),
                                   "--target-processes", "all", "--destroy-on-device-error",
                                   "kernel", "--show-backtrace", "device"});
    return command;
}

} // namespace culimit
