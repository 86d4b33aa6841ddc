// A user's .cu file with the files of its own that it includes, so that it compiles anywhere.
#pragma once

#include "support/names.h"

#include <functional>
#include <optional>

namespace culimit {

inline constexpr u64 kLargestProgram = 16 * kMiB;
inline constexpr std::size_t kMostProgramFiles = 2000;

// Where a bundle has a program's files, from its scenario and its reproducer.
inline constexpr std::string_view kSourceFolder = "source/";

struct SourceFile {
    std::string path;
    std::string text;

    static void fields(auto& self, auto&& visit) {
        visit("path", self.path);
        visit("text", self.text);
    }
};

struct Program {
    // The main file first. All lie in one folder, under names that their includes are rewritten to,
    // and a #line gives each its own path back.
    std::vector<SourceFile> files;
    // For the compiler, without the folders to search.
    std::vector<std::string> options;

    static void fields(auto& self, auto&& visit) {
        visit("files", self.files);
        visit("options", self.options);
    }
};

// None where there is no such file.
using SourceReader = std::function<std::optional<std::string>(const std::string& path)>;

// Reads from the disk, with paths taken from that folder. Throws InputError.
SourceReader files_under(const std::string& folder);

// An include that is not found is left to the compiler. Throws ValueError.
Program gather_program(const std::string& source, const std::vector<std::string>& options,
                       const SourceReader& read);

} // namespace culimit
