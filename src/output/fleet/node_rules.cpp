// Whether each node has all its GPUs, has tested them all lately, and has the fleet's driver.
#include "model/health/rule_tables.h"
#include "output/fleet/fleet.h"
#include "output/fleet/votes.h"
#include "support/median.h"

namespace culimit {
namespace {

constexpr i64 kDaySeconds = i64{24} * 3600;
constexpr i64 kStaleDays = 30;

struct NodeCase {
    const FleetNode& node;
    const NodeCount& count;
    // By --gpus-per-node or a spec, and not by most nodes.
    bool is_stated;
    // Reports that cannot be read, and whose node is not known.
    u64 stray_reports;
    const Votes<std::string>& drivers;

    bool is_short() const { return !node.gpus.empty() && count.present < node.expected_gpus; }
    bool may_own_strays() const { return count.present + stray_reports >= node.expected_gpus; }

    std::string shortage() const {
        return formatted("{} missing: it has {}, and {} {}",
                         counted(node.expected_gpus - count.present, "GPU"), count.present,
                         is_stated ? "must have" : "most nodes have", node.expected_gpus);
    }

    std::string untested() const {
        const bool has_instances = count.devices > count.present;
        const u64 wanted = is_stated && !has_instances ? std::min(count.devices, node.expected_gpus)
                                                       : count.devices;
        return count.reported < wanted
                   ? formatted("only {} of its {} gave a report", count.reported,
                               has_instances
                                   ? formatted("{} MIG instances and whole GPUs", count.devices)
                                   : counted(count.devices, "GPU"))
                   : "";
    }
};

std::string driver_of(const FleetNode& node) {
    return node.latest != nullptr ? node.latest->driver : "";
}

std::string model_of(const FleetNode& node) {
    return node.latest != nullptr ? node.latest->facts.name : "";
}

const HealthChecks<NodeCase> kNodeChecks{
    {{"The driver has lost one of the node's GPUs, or one vanished before a run was resumed.",
      Health::bad, Remedy::restart},
     [](const NodeCase& one) {
         return one.count.lost != 0 ? formatted("it has lost {}", counted(one.count.lost, "GPU"))
                                    : "";
     }},
    {{"Its latest run saw fewer GPUs than an earlier one, and `--gpus-per-node` does not allow so "
      "few.",
      Health::bad, Remedy::check_node},
     [](const NodeCase& one) {
         return one.count.present < one.count.most_seen && (!one.is_stated || one.is_short())
                    ? formatted("its latest run saw {}, and an earlier one {}",
                                counted(one.count.present, "GPU"), one.count.most_seen)
                    : "";
     }},
    {{"It has fewer GPUs than `--gpus-per-node`, or without that flag than the `--spec`.",
      Health::bad, Remedy::check_node},
     [](const NodeCase& one) {
         return one.is_short() && !one.may_own_strays() && one.is_stated ? one.shortage() : "";
     }},
    {{"Neither is given, and it has fewer GPUs than most nodes with its model.", Health::watch,
      Remedy::check_node},
     [](const NodeCase& one) {
         return one.is_short() && !one.may_own_strays() && !one.is_stated ? one.shortage() : "";
     }},
    {{"Its driver differs from that of most nodes with its model.", Health::watch,
      Remedy::align_software},
     [](const NodeCase& one) {
         return odd_vote(one.drivers, driver_of(one.node), "driver", "such node");
     }},
    {{"It lacks GPUs, but reports that cannot be read may be theirs.", Health::untested,
      Remedy::check_node},
     [](const NodeCase& one) {
         return one.is_short() && one.may_own_strays()
                    ? one.shortage() + ", unless a report that cannot be read is its own"
                    : "";
     }},
    {{"Only some of its GPUs gave a report.", Health::untested, Remedy::run_stress},
     [](const NodeCase& one) { return one.count.hides_gpus ? "" : one.untested(); }},
    {{"MIG or `CUDA_VISIBLE_DEVICES` hid the rest. This does not change the exit code of `run`.",
      Health::untested, Remedy::test_each_gpu, true},
     [](const NodeCase& one) { return one.count.hides_gpus ? one.untested() : ""; }},
};

const Rule kVanishedRule{"For a GPU: its node's latest run no longer saw it, and has fewer GPUs.",
                         Health::untested, Remedy::check_node};
const Rule kReplacedRule{"For a GPU: another has taken its place. It no longer votes.",
                         Health::good};
const Rule kStaleRule{formatted("For a GPU: its latest run is over {} days older than the median "
                                "of all GPUs.",
                                kStaleDays),
                      Health::untested, Remedy::run_stress};

void judge_age(Fleet& fleet) {
    std::vector<FleetGpu*> dated;
    std::vector<i64> times;
    for (FleetNode& node : fleet.nodes) {
        for (FleetGpu& gpu : node.gpus) {
            if (gpu.is_gone) {
                gpu.signs.push_back(
                    (node.count.present < node.count.most_seen ? kVanishedRule : kReplacedRule)
                        .sign("its node's latest run did not see it"));
            } else if (gpu.latest().started_s != 0) {
                dated.push_back(&gpu);
                times.push_back(gpu.latest().started_s);
            }
        }
    }
    const i64 usual_s = upper_median(times);
    for (FleetGpu* const gpu : dated) {
        if (const i64 days = (usual_s - gpu->latest().started_s) / kDaySeconds; days > kStaleDays) {
            gpu->signs.push_back(
                kStaleRule.sign(formatted("its latest run, {}, is {} days older than most",
                                          gpu->latest().file.string(), days)));
        }
    }
    if (const i64 days = times.empty() ? 0 : (std::ranges::max(times) - usual_s) / kDaySeconds;
        days > kStaleDays) {
        fleet.notes.push_back(formatted("Most runs are {} days older than the newest.", days));
    }
}

} // namespace

void compare_nodes(Fleet& fleet, std::optional<u64> gpus_per_node) {
    std::map<std::string, Votes<std::string>> drivers;
    std::map<std::string, Votes<u64>> sizes;
    for (const FleetNode& node : fleet.nodes) {
        drivers[model_of(node)].add(driver_of(node));
        sizes[model_of(node)].add(node.count.present);
    }
    const auto strays =
        static_cast<u64>(std::ranges::count(fleet.unreadable, "", &SurveyedRun::node));
    for (FleetNode& node : fleet.nodes) {
        const SurveyedRun none;
        const SurveyedRun& latest = node.latest != nullptr ? *node.latest : none;
        const std::optional<u64> stated = gpus_per_node ? gpus_per_node : latest.spec.gpus;
        node.expected_gpus = stated.value_or(sizes[model_of(node)].leader().first);
        add_signs(node.signs, kNodeChecks,
                  {node, node.count, stated.has_value(), strays, drivers[model_of(node)]});
        if (latest.was_reached) {
            add_infiniband_signs(node.signs, latest.infiniband, latest.spec);
        }
    }
    for (const auto& [model, votes] : drivers) {
        note_if_mixed(fleet.notes, votes, "driver of the nodes with the " + model);
    }
    judge_age(fleet);
}

RuleSection node_rules() {
    RuleSection section{
        "Nodes",
        "A node's GPUs are counted by NVML, since CUDA hides some, and its latest run says which "
        "exist. A node is also `untested` if it has a folder and no report, or a report that "
        "cannot be read.",
        rules_in(kNodeChecks)};
    section.rules.insert(section.rules.end(), {kVanishedRule, kStaleRule, kReplacedRule});
    return section;
}

} // namespace culimit
