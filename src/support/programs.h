// Other programs, such as a compiler, and a folder for them to work in.
#pragma once

#include "support/files.h"

namespace culimit {

// As a shell gives it.
inline constexpr int kExitOfNotFound = 127;

struct ProgramEnd {
    // Its exit code, or 128 + N for signal N.
    int code = 0;
    // Both streams.
    std::string output;
};

// Waits for it. Throws CannotTest where no process can be started.
ProgramEnd run_program(const std::vector<std::string>& words, const fs::path& folder = ".");

// Such as "SIGSEGV".
std::string signal_name(int signal);

// A temporary one, which goes with all that it holds.
class WorkFolder {
public:
    // Throws CannotTest, as `write` does. Its path starts with `stem`.
    explicit WorkFolder(const fs::path& stem = fs::temp_directory_path() / "culimit");
    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;
    ~WorkFolder();

    const std::string& path() const { return path_; }
    std::string file(std::string_view name) const { return fs::path(path_) / name; }
    // Gives the file's path.
    std::string write(std::string_view name, std::string_view content) const;

private:
    std::string path_;
};

} // namespace culimit
