// What was tested, as a bug filing needs it.
#pragma once

#include "device/cuda/inventory.h"
#include "toolkit/kernel_image.h"

namespace culimit {

struct HostInfo {
    std::string name;
    std::string os;
    std::string kernel;
    std::string architecture;
    std::string libc;
    std::string cpu;
    u64 cpus = 0;
    u64 memory = 0;

    static void fields(auto& self, auto&& visit) {
        visit("name", self.name);
        visit("os", self.os);
        visit("kernel", self.kernel);
        visit("architecture", self.architecture);
        visit("libc", self.libc);
        visit("cpu", self.cpu);
        visit("cpus", self.cpus);
        visit("memory", self.memory);
    }
};

// Device, driver and toolkit are absent where they did not start; the host device has no driver.
struct Environment {
    std::optional<DeviceFacts> device;
    std::optional<DriverInfo> driver;
    std::optional<ToolkitInfo> toolkit;
    HostInfo host;
    Named<std::string> variables;

    static void fields(auto& self, auto&& visit) {
        visit("device", self.device);
        visit("driver", self.driver);
        visit("toolkit", self.toolkit);
        visit("host", self.host);
        visit("variables", self.variables);
    }
};

HostInfo describe_host();

// The environment variables that bear on CUDA, and no others: the rest may hold secrets.
Named<std::string> cuda_variables();

} // namespace culimit
