// What a node has on record of itself, read without a CUDA context and so without harm to its jobs.
#pragma once

#include "model/result/report.h"
#include "output/fleet/fleet.h"

namespace culimit {

// It points into itself.
struct NodeRecords {
    // `head` has the host and the driver, and any spec.
    NodeRecords(const RunHead& head, const std::vector<DeviceFacts>& gpus);
    NodeRecords(const NodeRecords&) = delete;
    NodeRecords& operator=(const NodeRecords&) = delete;

    const FleetNode& node() const { return fleet.nodes.front(); }
    // In the order of `reports`.
    const FleetGpu& gpu(std::size_t number) const;

    // For each GPU, as of a run with no cases.
    std::vector<Report> reports;
    // Of all GPUs, those that have gone too. None where the log cannot be read.
    std::optional<std::vector<LoggedXid>> logged_xids;
    std::vector<InfinibandPort> ports;
    Survey surveyed;
    Fleet fleet;
};

// For --write-spec, as the text of its file. Throws CannotTest unless the node is good and its GPUs
// are of one model.
std::string spec_text_of(const NodeRecords& records);

} // namespace culimit
