#include "cli/commands.h"
#include "cli/node_records.h"
#include "model/result/environment.h"
#include "output/fleet/fleet_formats.h"
#include "output/terminal/console.h"
#include "output/terminal/records_text.h"
#include "output/terminal/result_text.h"
#include "output/terminal/sections.h"
#include "runner/record/host_description.h"
#include "runner/supervisor.h"
#include "scenario/spec_reader.h"
#include "support/json.h"
#include "support/version.h"

#include <future>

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
    HostInfo host;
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

// They are loaded side by side, while the GPUs are being read.
std::vector<std::future<FoundToolkit>> load_toolkits(const std::vector<std::string>& named) {
    std::vector<Toolkit> toolkits = named.empty() ? find_toolkits() : std::vector<Toolkit>{};
    std::transform(named.begin(), named.end(), std::back_inserter(toolkits), toolkit_at);
    std::vector<std::future<FoundToolkit>> loading;
    loading.reserve(toolkits.size());
    for (const Toolkit& toolkit : toolkits) {
        loading.push_back(std::async(std::launch::async, [toolkit] {
            const Stack loaded = ask_worker({.purpose = Purpose::describe_toolkit,
                                             .toolkit = toolkit,
                                             .libraries = library_names(toolkit)});
            return FoundToolkit{toolkit.root, loaded.built.components, loaded.failure};
        }));
    }
    return loading;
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

void print_records(const NodeRecords& records) {
    Document document{node_verdict(records.fleet)};
    Table gpus = records_table();
    for (std::size_t at = 0; at < records.reports.size(); ++at) {
        gpus.rows.push_back(
            records_row(at, Card(records.reports[at]), records.gpu(at).assessment.health));
    }
    for (const auto& [heading, table] :
         {std::pair("Records", gpus), std::pair("InfiniBand", ports_table(records.ports))}) {
        if (!table.rows.empty()) {
            document.add(Heading{heading});
            document.add(table);
        }
    }
    add_troubles(document, records.fleet, Length::full);
    show_document(document, records.fleet.exit_code());
}

Json json_of(const Inventory& inventory, const NodeRecords& records) {
    Json json = encode(inventory);
    json.emplace("devices", Json::array());
    json.emplace("toolkits", Json::array());
    for (std::size_t at = 0; at < records.reports.size(); ++at) {
        json["devices"][at]["health"] = encode(records.gpu(at).assessment);
        json["devices"][at]["telemetry"] = encode(Card(records.reports[at]).telemetry);
    }
    json["health"] = encode(records.node().assessment);
    json["infiniband"] = encode(records.ports);
    if (records.logged_xids) {
        json["kernel_log"] = encode(*records.logged_xids);
    }
    return json;
}

} // namespace

int perform(const InfoArguments& arguments) {
    RunHead head{.spec = read_spec(arguments.spec)};
    if (!arguments.written_spec.empty()) {
        require_new_file(arguments.written_spec, "--write-spec");
    }
    std::vector<std::future<FoundToolkit>> toolkits = load_toolkits(arguments.toolkits);
    Stack gpus = ask_worker({.purpose = Purpose::describe_gpus});
    Inventory inventory{.host = describe_host(arguments.node.value_or("")),
                        .driver = gpus.driver,
                        .gpu_error = gpus.failure,
                        .devices = std::move(gpus.devices)};
    head.environment = {
        .driver = inventory.driver, .host = inventory.host, .variables = inventory.variables};
    const NodeRecords records(head, inventory.devices);
    for (std::future<FoundToolkit>& toolkit : toolkits) {
        inventory.toolkits.push_back(toolkit.get());
    }

    if (arguments.json) {
        print_text(dump(json_of(inventory, records), 2) + '\n');
    } else {
        print_inventory(inventory);
        print_records(records);
    }
    if (!arguments.written_spec.empty()) {
        replace_file(arguments.written_spec, spec_text_of(records));
    }
    return arguments.strict || head.spec ? records.fleet.exit_code() : kExitPassed;
}

} // namespace culimit
