// One toolkit's run-time compiler. Minor versions share a soname, so a process loads only one.
#pragma once

#include "support/shared_library.h"

#include <string>
#include <vector>

namespace culimit {

struct CompiledCode {
    std::string ptx;
    // Empty for a virtual architecture, such as compute_90.
    std::string cubin;
    std::vector<std::string> options;
};

class Nvrtc {
public:
    // Throws CannotTest, as `compile` does.
    explicit Nvrtc(const std::string& library_path);

    const std::string& path() const { return library_.path(); }
    int major() const { return major_; }
    // Such as 13.0.88.
    std::string full_version() const;
    // Such as 90 for sm_90, in rising order.
    std::vector<int> architectures() const;

    // Compiles an embedded kernel file, which may include the others.
    CompiledCode compile(std::string_view file, const std::string& architecture) const;

private:
    CompiledCode compile_text(const char* name, const char* source,
                              const std::string& architecture) const;

    SharedLibrary library_;
    int major_ = 0;
    int minor_ = 0;
};

} // namespace culimit
