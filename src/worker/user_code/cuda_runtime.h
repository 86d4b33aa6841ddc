// The CUDA runtime that a user's code is linked with. A launch that fails leaves its error there,
// and only a call of that very runtime finds it.
#pragma once

#include "support/shared_library.h"

#include <optional>

namespace culimit {

class CudaRuntime {
public:
    // None where the library has none, or has a static one and is stripped.
    static std::optional<CudaRuntime> of(const SharedLibrary& library);
    // The shared one that this process has loaded, if any.
    static std::optional<CudaRuntime> loaded();

    // Forgets an earlier error. Gives the one that stays where the runtime cannot start, or 0.
    int reset() const;
    // Both throw DeviceError. `how` is such as "it returned".
    void require_none_pending() const;
    [[noreturn]] void fail(int code, std::string_view how) const;
    std::string name_of_error(int code) const { return error_name_(code); }

private:
    int (*last_error_)() = nullptr;
    const char* (*error_name_)(int) = nullptr;
};

} // namespace culimit
