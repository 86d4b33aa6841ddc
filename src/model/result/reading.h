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

    static void fields(auto& self, auto&& visit) {
        visit("t_s", self.t_s);
        visit("temperature_c", self.temperature_c);
        visit("power_w", self.power_w);
        visit("sm_mhz", self.sm_mhz);
        visit("memory_mhz", self.memory_mhz);
        visit("throttled", self.throttled);
    }
};

inline constexpr std::string_view kUncorrectedErrors = "ecc_uncorrected";
inline constexpr std::string_view kUncorrectedRows = "rows_remapped_uncorrected";

struct Reading {
    // Its time is that of the monotonic clock.
    Point point;
    std::optional<double> power_limit_w;
    // Of ECC errors and remapped rows. They cost more, so not each reading has them.
    Named<u64> counts;
    std::optional<bool> remap_pending;
    std::optional<bool> remap_failed;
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
        visit("xids", self.xids);
        visit("unavailable", self.unavailable);
        visit("error", self.error);
        visit("requests", self.requests);
    }
};

} // namespace culimit
