#include "support/programs.h"

#include "support/text.h"

#include <sys/wait.h>

#include <array>
#include <fstream>

namespace culimit {

ProgramEnd run_program(const std::vector<std::string>& words, const fs::path& folder) {
    const std::string command = formatted("exec 2>&1 </dev/null; cd {} && ulimit -c 0 && exec {}",
                                          shell_quoted(folder.string()), shell_command(words));
    FILE* const output = popen(command.c_str(), "re");
    if (output == nullptr) {
        throw CannotTest(formatted("cannot start {}: {}", words.front(), system_error_text()));
    }
    ProgramEnd end;
    std::array<char, 64 * kKiB> block{};
    while (const std::size_t got = std::fread(block.data(), 1, block.size(), output)) {
        end.output.append(block.data(), got);
    }
    const int status = pclose(output);
    end.code = WIFEXITED(status) ? WEXITSTATUS(status) : kExitSignalBase + WTERMSIG(status);
    return end;
}

std::string signal_name(int signal) {
    // sigabbrev_np has them only from glibc 2.32 on. The numbers are the same on x86 and Arm.
    static constexpr std::array kNames{
        "HUP",  "INT",  "QUIT", "ILL",    "TRAP",   "ABRT",  "BUS",  "FPE",  "KILL", "USR1", "SEGV",
        "USR2", "PIPE", "ALRM", "TERM",   "STKFLT", "CHLD",  "CONT", "STOP", "TSTP", "TTIN", "TTOU",
        "URG",  "XCPU", "XFSZ", "VTALRM", "PROF",   "WINCH", "POLL", "PWR",  "SYS"};
    return signal >= 1 && signal <= std::ssize(kNames)
               ? formatted("SIG{}", kNames.at(static_cast<std::size_t>(signal - 1)))
               : formatted("signal {}", signal);
}

WorkFolder::WorkFolder(const fs::path& stem) : path_(fs::absolute(stem).string() + "-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) {
        throw CannotTest(formatted("{}: cannot make the folder: {}", path_, system_error_text()));
    }
}

WorkFolder::~WorkFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string WorkFolder::write(std::string_view name, std::string_view content) const {
    std::string path = file(name);
    fs::create_directories(fs::path(path).parent_path());
    if (!(std::ofstream(path, std::ios::binary) << content << std::flush)) {
        throw CannotTest(formatted("{}: cannot write: {}", path, system_error_text()));
    }
    return path;
}

} // namespace culimit
