// A cluster's GPUs and nodes, each judged by its own record and against the others.
#pragma once

#include "output/fleet/survey.h"

namespace culimit {

struct FleetGpu {
    // Several, as of several toolkits, are judged together. Those that reached the GPU come first,
    // and of those the latest.
    std::vector<const SurveyedRun*> runs;
    Signs signs;
    // What none of its runs covers.
    Gaps gaps;
    Assessment assessment;
    // The lowest of its rates, each as a share of its median.
    std::optional<double> slowest_share;
    // Its node's latest run did not see it.
    bool is_gone = false;

    const SurveyedRun& latest() const { return *runs.front(); }
    // Of the latest run that has any.
    const std::vector<LinkFigures>& peer_links() const;
    // The one that says the most about it: the worst, and of those the longest.
    const SurveyedRun& telling_run() const;
};

struct NodeCount {
    // The GPUs that it has now, and the most that any run saw.
    u64 present = 0;
    u64 most_seen = 0;
    u64 lost = 0;
    // With each MIG instance as one: those that it has, and those that gave a report.
    u64 devices = 0;
    u64 reported = 0;
    // MIG or CUDA_VISIBLE_DEVICES may have kept some from the run.
    bool hides_gpus = false;
};

struct FleetNode {
    std::string name;
    std::vector<FleetGpu> gpus;
    // Of the runs that named a driver; null where there is none.
    const SurveyedRun* latest = nullptr;
    NodeCount count;
    // Of the node itself, without its GPUs'.
    Signs signs;
    Assessment assessment;
    // How many it should have.
    u64 expected_gpus = 0;
};

// One load's rates on one model, under the same conditions.
struct Spread {
    std::string model;
    // Its value is the median.
    Rate median;
    // In rising order.
    std::vector<double> values;
};

// It points into its survey.
struct Fleet {
    // The worst first, and then by name.
    std::vector<FleetNode> nodes;
    std::vector<Spread> spreads;
    std::vector<const SurveyedRun*> unreadable;
    // What is no fault, and yet differs within the fleet.
    std::vector<std::string> notes;

    // The worst first.
    std::vector<const FleetGpu*> gpus() const;
    int exit_code() const;
};

Fleet judge_fleet(const Survey& surveyed, std::optional<u64> gpus_per_node);

// The parts of `judge_fleet`, in their order, and their rules.
void count_gpus(FleetNode& node, u64 unreadable_reports);
void compare_gpus(Fleet& fleet);
void compare_nodes(Fleet& fleet, std::optional<u64> gpus_per_node);
void judge_collectives(Fleet& fleet);
RuleSection collective_rules();
RuleSection like_gpu_rules();
RuleSection node_rules();

} // namespace culimit
