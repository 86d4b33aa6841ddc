// As much of a cluster's runs as judging it needs, so that thousands fit in memory.
#pragma once

#include "model/health/health.h"
#include "model/health/peer_record.h"
#include "support/files.h"

namespace culimit {

// What a run saw of its node.
struct SeenGpus {
    u64 gpus = 0;
    // With each MIG instance as one.
    u64 devices = 0;
    u64 lost = 0;
    // CUDA_VISIBLE_DEVICES was set.
    bool is_masked = false;
    // Then `gpus` is all that the node had.
    bool is_whole_node = false;
    bool tests_all = false;
};

struct LoadHeat {
    std::string load;
    double power_w = 0;
    double temperature_c = 0;
};

struct CollectiveRecord {
    std::string id;
    u64 bytes = 0;
    CollectiveFigures figures;
    // 0 where it was too brief to compare.
    double sound_bus_gb_per_s = 0;
    // Where it was not right.
    std::string failure;
    Outcome outcome = Outcome::ok;
};

struct SurveyedRun {
    fs::path file;
    // Where this is set, so is only the node, and only if the runs beside it tell.
    std::string error;
    std::string node;
    // Empty where the run did not get as far as choosing a GPU.
    std::string uuid;
    // Since 1970; 0 where it is not known.
    i64 started_s = 0;
    std::string driver;
    DeviceFacts facts;
    CardKind kind;
    bool was_reached = false;
    bool is_slice = false;
    bool has_readings = false;
    Board board;
    std::optional<double> power_limit_w;
    PcieLink best_pcie;
    SeenGpus seen;
    // Without those of its peer copies.
    Signs signs;
    Gaps gaps;
    Baseline figures;
    // Of its steady loads.
    std::vector<LoadHeat> heats;
    PeerRecord peers;
    std::vector<LinkFigures> peer_links;
    std::vector<CollectiveRecord> collectives;
    std::vector<InfinibandPort> infiniband;
    Spec spec;
    Point highest;
    Summary cases;
    // The first few that failed, or that were required and skipped, with their reasons.
    Named<std::string> failures;
};

struct Survey {
    std::vector<SurveyedRun> runs;
    // Those that have a folder or a job's output, and no report.
    std::vector<std::string> silent_nodes;
};

// Throws InputError where a folder is missing, or none holds a sign of a node.
Survey survey(const std::vector<std::string>& folders, const Standards& standards);
SurveyedRun survey_card(const Card& card);

// As much of it as --device needs.
inline std::string short_uuid(const std::string& uuid) {
    return uuid.substr(0, 12);
}

} // namespace culimit
