// The driver and its GPUs, as far as they can be known without opening one.
#pragma once

#include "device/facts.h"

namespace culimit {

struct DriverInfo {
    // Such as 580.178.04.
    std::string version;
    // The newest CUDA that it supports, such as 13.0.
    std::string cuda_version;
    std::string library;
    std::string kernel_module;

    static void fields(auto& self, auto&& visit) {
        visit("version", self.version);
        visit("cuda_version", self.cuda_version);
        visit("library", self.library);
        visit("kernel_module", self.kernel_module);
    }
};

// These load the driver, so only a worker calls them. They throw CannotTest or DeviceError.
DriverInfo describe_driver();
std::vector<DeviceFacts> describe_gpus();

// The ordinal of the GPU that a number, a UUID or the start of one names.
int find_gpu(const std::vector<DeviceFacts>& gpus, std::string_view wanted);

} // namespace culimit
