#include "worker/user_code/cuda_runtime.h"

#include "support/elf_functions.h"
#include "worker/device.h"

#include <dlfcn.h>

namespace culimit {
namespace {

constexpr int kMemoryAllocation = 2;

// The static runtime's symbols are hidden from the loader, but the file still lists them.
template <class Function> Function hidden_or_not(const SharedLibrary& library, const char* symbol) {
    if (const auto exported = library.optional<Function>(symbol)) {
        return exported;
    }
    for (const ElfFunction& function : functions_in(library.path())) {
        if (function.symbol == symbol) {
            return reinterpret_cast<Function>(library.base() + function.address);
        }
    }
    return nullptr;
}

} // namespace

std::optional<CudaRuntime> CudaRuntime::of(const SharedLibrary& library) {
    CudaRuntime runtime;
    runtime.last_error_ = hidden_or_not<decltype(last_error_)>(library, "cudaGetLastError");
    runtime.error_name_ = hidden_or_not<decltype(error_name_)>(library, "cudaGetErrorName");
    if (runtime.error_name_ == nullptr) {
        runtime.error_name_ = [](int /*code*/) { return "a CUDA error"; };
    }
    return runtime.last_error_ != nullptr ? std::optional(runtime) : std::nullopt;
}

std::optional<CudaRuntime> CudaRuntime::loaded() {
    for (const char* const name : {"libcudart.so.13", "libcudart.so.12", "libcudart.so.11.0"}) {
        if (dlopen(name, RTLD_LAZY | RTLD_NOLOAD) != nullptr) {
            return of(SharedLibrary(name));
        }
    }
    return std::nullopt;
}

int CudaRuntime::reset() const {
    last_error_();
    return last_error_();
}

void CudaRuntime::require_none_pending() const {
    if (const int code = last_error_(); code != 0) {
        fail(code, "it left pending");
    }
}

void CudaRuntime::fail(int code, std::string_view how) const {
    throw DeviceError::described(
        code == kMemoryAllocation ? DeviceError::Kind::out_of_memory : DeviceError::Kind::refused,
        name_of_error(code), formatted("{} {} ({})", how, name_of_error(code), code));
}

} // namespace culimit
