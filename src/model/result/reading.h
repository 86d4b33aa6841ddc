// What NVML tells of a card at one time. What a card lacks is left out, and named as unavailable.
#pragma once

#include "support/names.h"

#include <optional>

namespace culimit {

struct Point {
    double t_s = 0;
    std::optional<double> temperature_c;
    std::optional<double> power_w;
    std::optional<double> sm_mhz;
    std::optional<double> memory_mhz;
    // Such as "power_cap".
    std::vector<std::string> throttled;
    // Only some cards have these.
    std::optional<double> memory_temperature_c;
    std::optional<double> fan_percent;

    static void fields(auto& self, auto&& visit) {
        visit("t_s", self.t_s);
        visit("temperature_c", self.temperature_c);
        visit("power_w", self.power_w);
        visit("sm_mhz", self.sm_mhz);
        visit("memory_mhz", self.memory_mhz);
        visit("throttled", self.throttled);
        visit("memory_temperature_c", self.memory_temperature_c);
        visit("fan_percent", self.fan_percent);
    }
};

// The names of counts.
inline constexpr std::string_view kCorrectedErrors = "ecc_corrected";
inline constexpr std::string_view kUncorrectedErrors = "ecc_uncorrected";
inline constexpr std::string_view kLifetimeCorrectedErrors = "ecc_corrected_lifetime";
inline constexpr std::string_view kLifetimeUncorrectedErrors = "ecc_uncorrected_lifetime";
inline constexpr std::string_view kCorrectedRows = "rows_remapped_corrected";
inline constexpr std::string_view kUncorrectedRows = "rows_remapped_uncorrected";
inline constexpr std::string_view kCorrectedPages = "pages_retired_corrected";
inline constexpr std::string_view kUncorrectedPages = "pages_retired_uncorrected";
inline constexpr std::string_view kPcieReplays = "pcie_replays";
inline constexpr std::string_view kNvlinkReplays = "nvlink_replays";
inline constexpr std::string_view kNvlinkRecoveries = "nvlink_recoveries";
inline constexpr std::string_view kNvlinkCrcErrors = "nvlink_crc_errors";

// Among the readings that are unavailable.
inline constexpr std::string_view kEccReading = "ecc";
inline constexpr std::string_view kRowsReading = "remapped_rows";
inline constexpr std::string_view kXidReading = "xids";
inline constexpr std::string_view kEarlierReadings = "earlier_readings";

enum class Virtualization { none, pass_through, vgpu };

constexpr auto names_of(Virtualization /*tag*/) {
    return std::to_array<std::string_view>({"none", "pass_through", "vgpu"});
}

// What does not change during a run.
struct Board {
    std::string serial;
    std::string vbios;
    std::string part;
    std::optional<double> default_power_limit_w;
    std::optional<double> max_sm_mhz;
    std::optional<Virtualization> virtualization;
    // Whether it is split by MIG, reaches the host by NVLink-C2C, and belongs to an NVLink fabric.
    std::optional<bool> mig;
    std::optional<bool> c2c;
    std::optional<bool> fabric;
    // Above it, the card slows down.
    std::optional<double> max_memory_temperature_c;

    static void fields(auto& self, auto&& visit) {
        visit("serial", self.serial);
        visit("vbios", self.vbios);
        visit("part", self.part);
        visit("default_power_limit_w", self.default_power_limit_w);
        visit("max_sm_mhz", self.max_sm_mhz);
        visit("virtualization", self.virtualization);
        visit("mig", self.mig);
        visit("c2c", self.c2c);
        visit("fabric", self.fabric);
        visit("max_memory_temperature_c", self.max_memory_temperature_c);
    }
};

// The node's GPUs that this user may use, whatever CUDA shows of them.
struct NodeGpus {
    u64 gpus = 0;
    // The same, with each MIG instance as one.
    u64 devices = 0;
    // Besides those: the GPUs that the driver has lost, or that vanished during the run.
    u64 lost = 0;

    static void fields(auto& self, auto&& visit) {
        visit("gpus", self.gpus);
        visit("devices", self.devices);
        visit("lost", self.lost);
    }
};

struct PcieLink {
    u64 generation = 0;
    u64 width = 0;

    static void fields(auto& self, auto&& visit) {
        visit("generation", self.generation);
        visit("width", self.width);
    }
};

struct Nvlinks {
    u64 total = 0;
    u64 active = 0;
    // Of a run: those that were active at some time, and not at another.
    u64 lost = 0;

    static void fields(auto& self, auto&& visit) {
        visit("total", self.total);
        visit("active", self.active);
        visit("lost", self.lost);
    }
};

enum class Alert {
    retirement_pending,
    repair_pending,
    sram_errors,
    inforom_corrupt,
    reset_required,
    gpu_lost,
    unrepairable_memory,
    restart_required,
    imex_recovery,
    fabric_down,
    fabric_degraded
};

constexpr auto names_of(Alert /*tag*/) {
    return std::to_array<std::string_view>({"retirement_pending", "repair_pending", "sram_errors",
                                            "inforom_corrupt", "reset_required", "gpu_lost",
                                            "unrepairable_memory", "restart_required",
                                            "imex_recovery", "fabric_down", "fabric_degraded"});
}

struct Reading {
    // Its time is that of the monotonic clock.
    Point point;
    std::optional<double> power_limit_w;
    // These cost more, so not each reading has them, or the links.
    Named<u64> counts;
    std::optional<bool> remap_pending;
    std::optional<bool> remap_failed;
    std::optional<PcieLink> pcie;
    std::optional<Nvlinks> nvlinks;
    std::vector<Alert> alerts;
    // The first reading has these. The link is the best that the card and its slot allow.
    std::optional<Board> board;
    std::optional<PcieLink> best_pcie;
    std::optional<NodeGpus> node;
    // Since the last reading.
    std::vector<u64> xids;
    std::vector<std::string> unavailable;
    // Why there will be no readings.
    std::string error;
    // How many requests for counts it has answered, with this one.
    u64 requests = 0;

    static void fields(auto& self, auto&& visit) {
        visit("point", self.point);
        visit("power_limit_w", self.power_limit_w);
        visit("counts", self.counts);
        visit("remap_pending", self.remap_pending);
        visit("remap_failed", self.remap_failed);
        visit("pcie", self.pcie);
        visit("nvlinks", self.nvlinks);
        visit("alerts", self.alerts);
        visit("board", self.board);
        visit("best_pcie", self.best_pcie);
        visit("node", self.node);
        visit("xids", self.xids);
        visit("unavailable", self.unavailable);
        visit("error", self.error);
        visit("requests", self.requests);
    }
};

} // namespace culimit
