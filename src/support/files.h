#pragma once

#include "support/integers.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace culimit {

namespace fs = std::filesystem;

class FileDescriptor {
public:
    FileDescriptor() = default;
    explicit FileDescriptor(int number) : number_(number) {}
    FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    FileDescriptor& operator=(FileDescriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~FileDescriptor();

    int get() const { return number_; }

private:
    int number_ = -1;
};

// The text of errno.
std::string system_error_text();

// Throws InputError for a file that is unreadable or longer than the limit.
std::string read_file(const fs::path& path, u64 limit);

// The lines of a small system file; none where it is absent.
std::vector<std::string> read_lines(const fs::path& path);

// Returns false, with errno set, where not all could be written.
bool write_all(int descriptor, std::string_view bytes);

// Throws InputError where the file exists, or its folder does not.
void require_new_file(const fs::path& out, std::string_view flag = "--out");

// A reader sees the old file or the new one, never a part. Throws CannotTest.
void replace_file(const fs::path& path, std::string_view content);

// The paths under `folder` that match a shell pattern, in order. The folder's own name is literal.
std::vector<fs::path> glob_in(const fs::path& folder, std::string_view pattern);

// The folders of PATH.
std::vector<fs::path> program_folders();

} // namespace culimit
