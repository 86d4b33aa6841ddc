#include "support/files.h"

#include "support/environment_variable.h"
#include "support/text.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <sstream>

namespace culimit {

FileDescriptor::~FileDescriptor() {
    if (number_ >= 0) {
        close(number_);
    }
}

std::string system_error_text() {
    return std::generic_category().message(errno);
}

std::string read_file(const fs::path& path, u64 limit) {
    const auto unreadable = [&path] {
        return InputError(formatted("{}: cannot read: {}", path.string(), system_error_text()));
    };
    const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (file.get() < 0) {
        throw unreadable();
    }
    // A pipe has no size, and is read up to the limit.
    struct stat status {};
    const bool may_fit =
        fstat(file.get(), &status) != 0 || std::cmp_less_equal(status.st_size, limit);
    std::string content;
    std::array<char, 64 * kKiB> block{};
    while (may_fit && content.size() <= limit) {
        const ssize_t got = read(file.get(), block.data(), block.size());
        if (got < 0) {
            throw unreadable();
        }
        if (got == 0) {
            return content;
        }
        content.append(block.data(), static_cast<std::size_t>(got));
    }
    throw InputError(
        formatted("{}: larger than the limit of {}", path.string(), human_bytes(limit)));
}

std::vector<std::string> read_lines(const fs::path& path) {
    std::vector<std::string> lines;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        lines.push_back(line);
    }
    return lines;
}

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
        if (written < 0) {
            return false;
        }
        bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
}

void require_new_file(const fs::path& out, std::string_view flag) {
    std::error_code ignored;
    if (fs::exists(out, ignored) || !fs::is_directory(fs::absolute(out).parent_path(), ignored)) {
        throw InputError(formatted("{}: {}; name another file with {}", out.string(),
                                   fs::exists(out, ignored) ? "exists, and is never overwritten"
                                                            : "its folder does not exist",
                                   flag));
    }
}

void replace_file(const fs::path& path, std::string_view content) {
    const std::string draft = path.string() + ".part";
    const FileDescriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (file.get() < 0 || !write_all(file.get(), content) || fdatasync(file.get()) != 0 ||
        rename(draft.c_str(), path.c_str()) != 0) {
        const std::string cause = system_error_text();
        unlink(draft.c_str());
        throw CannotTest(formatted("{}: cannot write: {}", path.string(), cause));
    }
}

std::vector<fs::path> glob_in(const fs::path& folder, std::string_view pattern) {
    std::string whole;
    for (const char letter : folder.string()) {
        if (std::string_view("*?[\\").find(letter) != std::string_view::npos) {
            whole += '\\';
        }
        whole += letter;
    }
    whole.append(whole.ends_with('/') ? "" : "/").append(pattern);
    glob_t found{};
    glob(whole.c_str(), 0, nullptr, &found);
    std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    globfree(&found);
    return paths;
}

std::vector<fs::path> program_folders() {
    std::istringstream search_path(environment_variable("PATH"));
    std::vector<fs::path> folders;
    for (std::string folder; std::getline(search_path, folder, ':');) {
        folders.emplace_back(folder);
    }
    return folders;
}

} // namespace culimit
