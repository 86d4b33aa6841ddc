#include "output/fleet/fleet.h"

#include "model/health/peer_rules.h"

#include <map>

namespace culimit {
namespace {

// They come in the order of FleetGpu::runs.
void add_run(FleetNode& node, const SurveyedRun& run) {
    if (run.uuid.empty()) {
        add_missing(node.signs, run.signs);
        return;
    }
    if (node.latest == nullptr && !run.driver.empty()) {
        node.latest = &run;
    }
    const std::string& own_bus = run.facts.pci_bus_id;
    auto gpu = std::ranges::find_if(node.gpus, [&](const FleetGpu& known) {
        const std::string& bus = known.latest().facts.pci_bus_id;
        return known.latest().uuid == run.uuid &&
               (bus == own_bus || bus.empty() || own_bus.empty());
    });
    if (gpu == node.gpus.end()) {
        gpu = node.gpus.insert(gpu, {.gaps = run.gaps});
    } else if (run.was_reached) {
        keep_common_gaps(gpu->gaps, run.gaps);
    }
    gpu->runs.push_back(&run);
    add_missing(gpu->signs, run.signs);
}

// A place such as "cuda:1" means one GPU only among the runs of one command, which share a folder.
void judge_copies(FleetNode& node) {
    struct Command {
        std::vector<const PeerRecord*> records;
        std::map<std::string, Signs*> owners;
    };
    std::map<fs::path, Command> commands;
    for (FleetGpu& gpu : node.gpus) {
        for (const SurveyedRun* const run : gpu.runs) {
            Command& command = commands[run->file.parent_path().parent_path()];
            command.records.push_back(&run->peers);
            command.owners.emplace(run->peers.place, &gpu.signs);
        }
    }
    for (auto& [folder, command] : commands) {
        for (const auto& [place, signs] : judge_peers(command.records)) {
            add_missing(*command.owners.emplace(place, &node.signs).first->second, signs);
        }
    }
}

void conclude(FleetNode& node) {
    std::map<Health, u64> counts;
    for (FleetGpu& gpu : node.gpus) {
        gpu.assessment = assess(gpu.signs, gpu.gaps);
        ++counts[gpu.assessment.health];
    }
    std::stable_sort(node.gpus.begin(), node.gpus.end(),
                     [](const FleetGpu& left, const FleetGpu& right) {
                         return left.latest().facts.pci_bus_id < right.latest().facts.pci_bus_id;
                     });
    Signs all = node.signs;
    for (const auto& [health, count] : counts) {
        if (health != Health::good) {
            all.push_back({health, formatted("{} of its {}: {}", count,
                                             counted(node.gpus.size(), "GPU"), name_of(health))});
        }
    }
    node.assessment = assess(all);
}

} // namespace

const std::vector<LinkFigures>& FleetGpu::peer_links() const {
    const auto found =
        std::ranges::find_if(runs, [](const SurveyedRun* run) { return !run->peer_links.empty(); });
    return (found != runs.end() ? **found : latest()).peer_links;
}

const SurveyedRun& FleetGpu::telling_run() const {
    return **std::ranges::max_element(runs, {}, [](const SurveyedRun* run) {
        return std::pair(assess(run->signs).health, run->figures.rates.size());
    });
}

std::vector<const FleetGpu*> Fleet::gpus() const {
    std::vector<const FleetGpu*> all;
    for (const FleetNode& node : nodes) {
        for (const FleetGpu& gpu : node.gpus) {
            all.push_back(&gpu);
        }
    }
    std::stable_sort(all.begin(), all.end(), [](const FleetGpu* left, const FleetGpu* right) {
        return left->assessment.health > right->assessment.health;
    });
    return all;
}

int Fleet::exit_code() const {
    const Health worst = nodes.empty() ? Health::untested : nodes.front().assessment.health;
    return worst >= Health::watch                             ? kExitFailed
           : worst == Health::untested || !unreadable.empty() ? kExitCouldNotTest
                                                              : kExitPassed;
}

Fleet judge_fleet(const Survey& surveyed, std::optional<u64> gpus_per_node) {
    Fleet fleet;
    std::map<std::string, FleetNode> nodes;
    std::vector<const SurveyedRun*> readable;
    for (const SurveyedRun& run : surveyed.runs) {
        if (run.error.empty()) {
            readable.push_back(&run);
            continue;
        }
        fleet.unreadable.push_back(&run);
        if (!run.node.empty()) {
            nodes[run.node].signs.push_back({Health::untested, run.error, Remedy::run_stress});
        }
    }
    std::ranges::stable_sort(readable, std::greater{}, [](const SurveyedRun* run) {
        return std::tuple(run->was_reached, !run->facts.pci_bus_id.empty(), run->started_s);
    });
    for (const SurveyedRun* const run : readable) {
        add_run(nodes[run->node], *run);
    }
    for (const std::string& name : surveyed.silent_nodes) {
        nodes[name].signs.push_back({Health::untested, "it gave no report", Remedy::check_node});
    }
    for (auto& [name, node] : nodes) {
        node.name = name;
        count_gpus(
            node, static_cast<u64>(std::ranges::count(fleet.unreadable, name, &SurveyedRun::node)));
        judge_copies(node);
        fleet.nodes.push_back(std::move(node));
    }
    compare_gpus(fleet);
    compare_nodes(fleet, gpus_per_node);
    judge_collectives(fleet);
    std::for_each(fleet.nodes.begin(), fleet.nodes.end(), conclude);
    std::sort(fleet.nodes.begin(), fleet.nodes.end(),
              [](const FleetNode& left, const FleetNode& right) {
                  return left.assessment.health != right.assessment.health
                             ? left.assessment.health > right.assessment.health
                             : precedes_by_version(left.name, right.name);
              });
    return fleet;
}

} // namespace culimit
