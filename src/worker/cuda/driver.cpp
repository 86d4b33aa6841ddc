#include "worker/cuda/driver.h"

namespace culimit {
namespace {

PFN_cuGetErrorName_v6000 get_error_name = nullptr;

// After these the context is spoilt. The last three are not documented so, but deserve no trust.
constexpr std::array kFaults{226, 700, 702, 710, 714, 715, 716, 717,
                             718, 719, 721, 810, 911, 214, 220, 999};

std::string explain_start_failure(CUresult code, const std::string& library) {
    switch (code) {
    case CUDA_ERROR_STUB_LIBRARY:
        return formatted(
            "{} is the toolkit's stub library, not a driver. Take its 'stubs' folder out of "
            "LD_LIBRARY_PATH, and install the NVIDIA driver if it is missing",
            library);
    case CUDA_ERROR_NO_DEVICE: {
        const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
        return visible != nullptr
                   ? formatted("the driver sees no device with CUDA_VISIBLE_DEVICES='{}'", visible)
                   : "the driver sees no device. In a container, start it with access to the GPUs";
    }
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
        return formatted("version mismatch between {} and the driver's kernel module. After a "
                         "driver upgrade, reboot",
                         library);
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
        return formatted("version mismatch: {} is a forward-compatibility library that this GPU "
                         "does not support. "
                         "Use the installed driver's own",
                         library);
    case CUDA_ERROR_OUT_OF_MEMORY:
        return "the driver could not get the memory or the addresses that it needs to start";
    case CUDA_ERROR_SYSTEM_NOT_READY:
        return "the system is not ready. With NVSwitch, check that nvidia-fabricmanager is running";
    default:
        return "the driver did not start. nvidia-smi and dmesg may say why";
    }
}

Driver start_driver() {
    std::optional<SharedLibrary> library;
    try {
        library.emplace("libcuda.so.1");
    } catch (const CannotTest& error) {
        throw CannotTest(
            formatted("no NVIDIA driver is installed, or it cannot be loaded ({})", error.what()));
    }
    get_error_name = library->optional<PFN_cuGetErrorName_v6000>("cuGetErrorName");
    // First, since a library that cannot start may also lack calls, and this says more.
    const CUresult code = library->required<PFN_cuInit_v2000>("cuInit")(0);
    if (code != CUDA_SUCCESS) {
        throw DeviceError::described(DeviceError::Kind::refused, cuda_error_name(code),
                                     formatted("{} (cuInit returned {})",
                                               explain_start_failure(code, library->path()),
                                               cuda_error_name(code)));
    }
    return {*library};
}

} // namespace

const Driver& driver() {
    static const Driver started = start_driver();
    return started;
}

std::string cuda_error_name(CUresult code) {
    const char* name = nullptr;
    const bool named =
        get_error_name != nullptr && get_error_name(code, &name) == CUDA_SUCCESS && name != nullptr;
    return named ? name : formatted("CUDA_ERROR_{}", static_cast<int>(code));
}

void throw_cuda_error(CUresult code, std::string_view call) {
    using Kind = DeviceError::Kind;
    const Kind kind = contains(kFaults, static_cast<int>(code)) ? Kind::fault
                      : code == CUDA_ERROR_OUT_OF_MEMORY        ? Kind::out_of_memory
                                                                : Kind::refused;
    throw DeviceError(kind, cuda_error_name(code),
                      call.ends_with("_v2") ? call.substr(0, call.size() - 3) : call);
}

} // namespace culimit
