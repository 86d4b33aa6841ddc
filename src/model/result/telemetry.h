// A run's telemetry, as its report has it. Its size does not grow with the run's length.
#pragma once

#include "model/device/facts.h"
#include "model/result/host_records.h"
#include "model/result/reading.h"

namespace culimit {

struct Xid {
    double t_s = 0;
    u64 xid = 0;
    // The case that was running, or had just run.
    std::string during;
    // That case faults the GPU on purpose.
    bool deliberate = false;

    static void fields(auto& self, auto&& visit) {
        visit("t_s", self.t_s);
        visit("xid", self.xid);
        visit("during", self.during);
        visit("deliberate", self.deliberate);
    }
};

struct Telemetry {
    static constexpr std::size_t kMostPoints = 1000;
    static constexpr std::size_t kMostXids = 100;

    // Why there are no readings, or why they stopped.
    std::string error;
    std::vector<std::string> unavailable;
    std::optional<double> power_limit_w;
    std::optional<Board> board;
    std::optional<NodeGpus> node;
    // How far each count rose, and where it stood at the end.
    Named<u64> changes;
    Named<u64> totals;
    std::vector<Alert> alerts;
    std::optional<PcieLink> best_pcie;
    // An idle GPU slows its link, so this is the best in each load, and of those the worst.
    std::optional<PcieLink> pcie_under_load;
    std::optional<Nvlinks> nvlinks;
    std::optional<bool> remap_pending;
    std::optional<bool> remap_failed;
    // Of all, listed or not.
    std::optional<u64> xid_count;
    std::vector<Xid> xids;
    // These two are as the run began. The ports are the node's.
    std::vector<LoggedXid> earlier_xids;
    std::vector<InfinibandPort> infiniband;
    // Each point stands for this long, with the highest temperature and power, the lowest clocks
    // and every throttle reason.
    double interval_s = 0.125;
    std::vector<Point> points;

    void add(const Point& point);
    void add(Xid xid);
    // One point that stands for all.
    Point extremes() const;

    static void fields(auto& self, auto&& visit) {
        visit("error", self.error);
        visit("unavailable", self.unavailable);
        visit("power_limit_w", self.power_limit_w);
        visit("board", self.board);
        visit("node", self.node);
        visit("changes", self.changes);
        visit("totals", self.totals);
        visit("alerts", self.alerts);
        visit("best_pcie", self.best_pcie);
        visit("pcie_under_load", self.pcie_under_load);
        visit("nvlinks", self.nvlinks);
        visit("remap_pending", self.remap_pending);
        visit("remap_failed", self.remap_failed);
        visit("xid_count", self.xid_count);
        visit("xids", self.xids);
        visit("earlier_xids", self.earlier_xids);
        visit("infiniband", self.infiniband);
        visit("interval_s", self.interval_s);
        visit("points", self.points);
    }
};

// `logged` has the Xids of every GPU, and is none where the kernel log cannot be read.
void add_host_records(Telemetry& telemetry, const DeviceFacts& gpu,
                      const std::optional<std::vector<LoggedXid>>& logged,
                      std::vector<InfinibandPort> ports);

// Widens `point` to stand for `other` too.
void merge(Point& point, const Point& other);

} // namespace culimit
