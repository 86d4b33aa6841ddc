// A user's files in a temporary folder, and nvcc or the host's C++ compiler to build them.
#pragma once

#include "support/programs.h"
#include "worker/toolkit/compilers.h"
#include "worker/user_code/compilation.h"

namespace culimit {

// The compiler names the text that follows the user's so.
inline constexpr std::string_view kAddedFile = "culimit_entry";

class SourceBuild {
public:
    // With no nvcc, the host's compiler builds it.
    SourceBuild(const CompileRequest& request, std::optional<std::string> nvcc);

    // Builds the main file, between those texts, into `output`. Returns false where the compiler
    // refuses it. Throws CannotTest where the compiler cannot be run, or crashes.
    bool run(std::string_view before, std::string_view after, std::vector<std::string> options);

    // Options that go through nvcc, where that is the compiler.
    std::vector<std::string> for_host_compiler(std::vector<std::string> options) const;
    std::vector<std::string> for_linker(std::vector<std::string> options) const;

    // Such as "nvcc 13.0.88".
    std::string compiler() const;
    const WorkFolder& folder() const { return folder_; }
    std::string output() const { return folder_.file("output"); }
    // What nvcc kept of the last build.
    std::string ptx() const;
    // The symbol with which a __device__ pointer of that name is initialized there.
    static std::string pointed_to(const std::string& ptx, const std::string& pointer);

    const std::string& log() const { return log_; }
    // Whether the first error lies in the text after the user's file, and the lines of that text
    // that any error names.
    bool blames_added_text() const;
    std::vector<std::size_t> added_lines_in_log() const;
    Compilation refusal() const;

private:
    const CompileRequest& request_;
    std::optional<std::string> nvcc_;
    WorkFolder folder_;
    std::string log_;
};

} // namespace culimit
