#pragma once

#include "support/files.h"

#include <cstdlib>

class TemporaryFolder {
public:
    TemporaryFolder() {
        std::string name = std::filesystem::temp_directory_path() / "culimit-test-XXXXXX";
        path_ = std::filesystem::canonical(mkdtemp(name.data()));
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() { std::filesystem::remove_all(path_); }

    const std::filesystem::path& path() const { return path_; }

    void write(const std::string& name, std::string_view content) const {
        std::filesystem::create_directories((path_ / name).parent_path());
        culimit::replace_file(path_ / name, content);
    }

    std::string read(const std::string& name) const {
        return culimit::read_file(path_ / name, culimit::kGiB);
    }
    bool holds(const std::string& name) const { return std::filesystem::exists(path_ / name); }

private:
    std::filesystem::path path_;
};
