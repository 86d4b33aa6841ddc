// The fleet as JSON, and as Prometheus's text.
#include "output/fleet/fleet_formats.h"
#include "support/json.h"
#include "support/rounding.h"

namespace culimit {
namespace {

void add_assessment(Json& entry, const Assessment& assessment) {
    entry["health"] = name_of(assessment.health);
    entry["reasons"] = assessment.reasons;
    entry["next"] = assessment.next;
}

Json entry_of(const FleetGpu& gpu) {
    const SurveyedRun& run = gpu.latest();
    Json entry{{"uuid", run.uuid}, {"node", run.node}};
    add_assessment(entry, gpu.assessment);
    entry["notes"] = gpu.assessment.notes;
    entry["not_covered"] = gpu.assessment.not_covered;
    entry["model"] = run.figures.model;
    entry["pci_bus_id"] = run.facts.pci_bus_id;
    entry["driver"] = run.driver;
    entry["board"] = encode(run.board);
    entry["peer_links"] = encode(gpu.peer_links());
    if (gpu.slowest_share) {
        entry["slowest_share_of_median"] = rounded(*gpu.slowest_share, 4);
    }
    for (const SurveyedRun* const one : gpu.runs) {
        entry["reports"].push_back(one->file.string());
    }
    return entry;
}

std::string label(std::string_view name, std::string_view value) {
    std::string text;
    for (const char letter : printable(value)) {
        text += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
    }
    return formatted("{}=\"{}\"", name, text);
}

std::string gauge(std::string_view name, std::string_view help, const Named<double>& samples) {
    std::string text = formatted("# HELP culimit_{0} {1}\n# TYPE culimit_{0} gauge\n", name, help);
    for (const auto& [labels, value] : samples) {
        text +=
            formatted("culimit_{}{} {}\n", name, labels.empty() ? "" : "{" + labels + "}", value);
    }
    return text;
}

} // namespace

std::string fleet_json(const Fleet& fleet) {
    Json top{{"exit_code", fleet.exit_code()}, {"gpus", Json::array()},  {"nodes", Json::array()},
             {"unreadable", Json::array()},    {"rates", Json::array()}, {"notes", fleet.notes}};
    for (const FleetGpu* const gpu : fleet.gpus()) {
        top["gpus"].push_back(entry_of(*gpu));
    }
    for (const FleetNode& node : fleet.nodes) {
        Json entry{{"name", node.name}, {"gpus", node.gpus.size()}};
        add_assessment(entry, node.assessment);
        top["nodes"].push_back(std::move(entry));
    }
    for (const SurveyedRun* const run : fleet.unreadable) {
        top["unreadable"].push_back({{"report", run->file.string()}, {"error", run->error}});
    }
    for (const auto& [model, median, values] : fleet.spreads) {
        top["rates"].push_back({{"model", model},
                                {"load", median.load},
                                {"conditions", median.conditions},
                                {"unit", median.unit},
                                {"gpus", values.size()},
                                {"lowest", values.front()},
                                {"median", median.value},
                                {"highest", values.back()},
                                {"margin", median.margin}});
    }
    return dump(top, 2) + '\n';
}

std::string fleet_prometheus(const Fleet& fleet) {
    Named<double> gpus;
    Named<double> shares;
    Named<double> nodes;
    Named<double> sizes;
    for (const FleetNode& node : fleet.nodes) {
        const std::string name = label("node", node.name);
        nodes.emplace_back(name, static_cast<int>(node.assessment.health));
        sizes.emplace_back(name, node.gpus.size());
        for (const FleetGpu& gpu : node.gpus) {
            const SurveyedRun& run = gpu.latest();
            const std::string labels =
                joined(std::array{name, label("uuid", run.uuid), label("model", run.figures.model),
                                  label("pci_bus_id", run.facts.pci_bus_id)},
                       ",");
            gpus.emplace_back(labels, static_cast<int>(gpu.assessment.health));
            if (gpu.slowest_share) {
                shares.emplace_back(labels, rounded(*gpu.slowest_share, 4));
            }
        }
    }
    return gauge("gpu_health", "The GPU's health: 0 good, 1 untested, 2 watch, 3 bad.", gpus) +
           gauge("gpu_slowest_load_ratio",
                 "The lowest ratio of one of the GPU's rates to its model's median.", shares) +
           gauge("node_health", "The worst health of the node and its GPUs.", nodes) +
           gauge("node_gpus", "The node's GPUs that gave a report.", sizes) +
           gauge("unreadable_reports", "The reports that could not be read.",
                 {{"", fleet.unreadable.size()}});
}

} // namespace culimit
