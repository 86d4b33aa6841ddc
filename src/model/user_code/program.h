// A user's source file with the files of its own that it includes, so that it compiles anywhere.
#pragma once

#include "support/names.h"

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

} // namespace culimit
