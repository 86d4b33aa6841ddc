// One toolkit's run-time compiler. Minor versions share a soname, so a process loads only one.
#pragma once

#include "support/names.h"
#include "support/shared_library.h"

#include <string>
#include <vector>

namespace culimit {

struct SourceUnit {
    std::string name;
    std::string source;
    // The texts that its includes find, by name.
    Named<std::string> headers;
    std::vector<std::string> options;
    // Kernels as C++ names them, such as "scale<float>", which also instantiates them.
    std::vector<std::string> names;
};

// The source may include the embedded kernel files.
SourceUnit with_embedded_headers(std::string name, std::string source);

struct CompiledCode {
    std::string ptx;
    // Empty for a virtual architecture, such as compute_90.
    std::string cubin;
    std::vector<std::string> options;
    // Of the unit's names.
    std::vector<std::string> symbols;

    const std::string& image() const { return cubin.empty() ? ptx : cubin; }
};

struct CompileError : CannotTest {
    CompileError(const std::string& message, std::string error_name, std::string error_log)
        : CannotTest(message), name(std::move(error_name)), log(std::move(error_log)) {}

    std::string name;
    std::string log;
};

class Nvrtc {
public:
    // Throws CannotTest, as `compile` does.
    explicit Nvrtc(const std::string& library_path);

    const std::string& path() const { return library_.path(); }
    // Such as 13.0.88.
    std::string full_version() const;
    bool is_at_least(int major, int minor) const {
        return std::pair(major_, minor_) >= std::pair(major, minor);
    }
    // Such as 90 for sm_90, in rising order.
    std::vector<int> architectures() const;

    // For a GPU that the toolkit does not know, the result is the newest PTX that suits it, which
    // the driver finishes. Throws CompileError.
    CompiledCode compile(const SourceUnit& unit, int architecture) const;

private:
    CompiledCode compile_for(const SourceUnit& unit, const std::string& architecture) const;
    std::vector<std::string> options_for(const SourceUnit& unit,
                                         const std::string& architecture) const;

    SharedLibrary library_;
    int major_ = 0;
    int minor_ = 0;
};

} // namespace culimit
