#include "cli/commands.h"
#include "model/result/environment.h"
#include "output/terminal/console.h"
#include "output/terminal/result_text.h"
#include "runner/record/host_description.h"
#include "runner/supervisor.h"
#include "support/json.h"
#include "support/version.h"

namespace culimit {
namespace {

struct FoundToolkit {
    std::string root;
    Named<Component> components;
    std::string error;

    static void fields(auto& self, auto&& visit) {
        visit("root", self.root);
        visit("components", self.components);
        visit("error", self.error);
    }
};

struct Inventory {
    std::string version = culimit_version();
    std::string fatbin_compiler = "nvcc " + fatbin_compiler_version();
    HostInfo host = describe_host();
    Named<std::string> variables = cuda_variables();
    std::optional<DriverInfo> driver;
    std::string gpu_error;
    std::vector<DeviceFacts> devices;
    std::vector<FoundToolkit> toolkits;

    static void fields(auto& self, auto&& visit) {
        visit("version", self.version);
        visit("fatbin_compiler", self.fatbin_compiler);
        visit("host", self.host);
        visit("variables", self.variables);
        visit("driver", self.driver);
        visit("gpu_error", self.gpu_error);
        visit("devices", self.devices);
        visit("toolkits", self.toolkits);
    }
};

// Each in a worker of its own: toolkits cannot share a process, and a driver may hang.
Stack ask_worker(WorkerSetup setup) {
    return Supervisor(std::move(setup), [] {}).start();
}

std::vector<std::string> library_names(const Toolkit& toolkit) {
    std::vector<std::string> names;
    for (const auto& [name, path] : toolkit.libraries) {
        names.push_back(name);
    }
    return names;
}

Inventory take_inventory(const std::vector<std::string>& named_toolkits) {
    std::vector<Toolkit> toolkits =
        named_toolkits.empty() ? find_toolkits() : std::vector<Toolkit>{};
    std::transform(named_toolkits.begin(), named_toolkits.end(), std::back_inserter(toolkits),
                   toolkit_at);
    Stack gpus = ask_worker({.purpose = Purpose::describe_gpus});
    Inventory inventory{
        .driver = gpus.driver, .gpu_error = gpus.failure, .devices = std::move(gpus.devices)};
    for (const Toolkit& toolkit : toolkits) {
        const Stack loaded = ask_worker({.purpose = Purpose::describe_toolkit,
                                         .toolkit = toolkit,
                                         .libraries = library_names(toolkit)});
        inventory.toolkits.push_back({toolkit.root, loaded.built.components, loaded.failure});
    }
    return inventory;
}

void print_device(Console& console, std::size_t ordinal, const DeviceFacts& device) {
    console.line(Style::heading, formatted("GPU {}", ordinal),
                 formatted(": {}, {}, bus {}", describe(device), device.uuid, device.pci_bus_id));
    for (const auto& [name, value] : numeric_facts(device)) {
        if (value) {
            console.line(formatted("  {:34}{:>16}", name, with_commas(*value)));
        }
    }
}

void print_inventory(const Inventory& inventory) {
    Console console;
    const HostInfo& host = inventory.host;
    console.line(Style::heading, "culimit " + inventory.version,
                 ", with a fatbin by " + inventory.fatbin_compiler);
    console.line(Style::heading, "Host",
                 formatted(": {}, {} {}, {}, {}", host.os, host.kernel, host.architecture,
                           counted(host.cpus, "CPU"), human_bytes(host.memory)));
    for (const auto& [name, value] : inventory.variables) {
        console.line(formatted("  {}={}", name, value));
    }
    if (inventory.driver) {
        console.line(Style::heading, "NVIDIA",
                     formatted(": {}, {}", describe(*inventory.driver), inventory.driver->library));
    }
    if (!inventory.gpu_error.empty()) {
        console.line(Style::notice, "GPUs", ": " + inventory.gpu_error);
    }
    for (std::size_t ordinal = 0; ordinal < inventory.devices.size(); ++ordinal) {
        print_device(console, ordinal, inventory.devices[ordinal]);
    }
    for (const FoundToolkit& toolkit : inventory.toolkits) {
        console.line(
            Style::heading, "Toolkit",
            formatted(": {}{}{}", toolkit.root, toolkit.error.empty() ? "" : ": ", toolkit.error));
        for (const auto& [name, component] : toolkit.components) {
            console.line(formatted("  {:10}{:14}{}{}{}", name, component.version, component.path,
                                   component.error.empty() ? "" : ": ", component.error));
        }
    }
    if (inventory.toolkits.empty()) {
        console.line(Style::notice, "Toolkits", ": none found, so the embedded fatbin runs");
    }
}

} // namespace

int perform(const InfoArguments& arguments) {
    const Inventory inventory = take_inventory(arguments.toolkits);
    if (arguments.json) {
        Json json = encode(inventory);
        json.emplace("devices", Json::array());
        json.emplace("toolkits", Json::array());
        print_text(dump(json, 2) + '\n');
    } else {
        print_inventory(inventory);
    }
    return kExitPassed;
}

} // namespace culimit
