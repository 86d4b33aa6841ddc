// What was tested, as a bug filing needs it.
#pragma once

#include "model/device/facts.h"
#include "model/libraries.h"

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

enum class KernelSource { nvrtc, embedded, host };

constexpr auto names_of(KernelSource /*tag*/) {
    return std::to_array<std::string_view>({"nvrtc", "embedded", "host"});
}

struct Component {
    std::string version;
    std::string path;
    // Why it could not be loaded.
    std::string error;

    static void fields(auto& self, auto&& visit) {
        visit("version", self.version);
        visit("path", self.path);
        visit("error", self.error);
    }
};

struct ToolkitInfo {
    std::string root;
    KernelSource kernels = KernelSource::host;
    // Such as "NVRTC 13.0.88".
    std::string compiler;
    // cubin or fatbin; or ptx, from which the driver's own compiler makes the machine code.
    std::string code;
    std::vector<std::string> options;
    // What was really loaded.
    Named<Component> components;

    static void fields(auto& self, auto&& visit) {
        visit("root", self.root);
        visit("kernels", self.kernels);
        visit("compiler", self.compiler);
        visit("code", self.code);
        visit("options", self.options);
        visit("components", self.components);
    }
};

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
    // Of which the device is one.
    std::optional<u64> visible_gpus;
    // CUDA's number for the device.
    std::optional<u64> device_number;
    // By name, where the driver did not start.
    std::string start_error;

    static void fields(auto& self, auto&& visit) {
        visit("device", self.device);
        visit("driver", self.driver);
        visit("toolkit", self.toolkit);
        visit("host", self.host);
        visit("variables", self.variables);
        visit("visible_gpus", self.visible_gpus);
        visit("device_number", self.device_number);
        visit("start_error", self.start_error);
    }
};

} // namespace culimit
