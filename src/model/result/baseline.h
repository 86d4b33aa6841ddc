// The figures of a run that others are held against.
#pragma once

#include "support/names.h"

#include <optional>

namespace culimit {

enum class RateKind { load, host_copy, nvlink_copy, pcie_peer_copy };

struct Rate {
    // The case's id, and for a link its direction.
    std::string load;
    // The parameters and the power limit.
    std::string conditions;
    double value = 0;
    std::string unit;
    // It may be lower than another by less than this share.
    double margin = 0;
    // Where the load is steady.
    std::optional<double> power_w;
    // Not stored, since only the rate that is being judged needs it.
    RateKind kind = RateKind::load;

    // Two rates can be compared where this is the same.
    std::array<std::string_view, 3> key() const { return {load, unit, conditions}; }

    static void fields(auto& self, auto&& visit) {
        visit("load", self.load);
        visit("conditions", self.conditions);
        visit("value", self.value);
        visit("unit", self.unit);
        visit("margin", self.margin);
        visit("power_w", self.power_w);
    }
};

struct Baseline {
    std::string model;
    std::vector<Rate> rates;
    u64 active_nvlinks = 0;

    static void fields(auto& self, auto&& visit) {
        visit("model", self.model);
        visit("rates", self.rates);
        visit("active_nvlinks", self.active_nvlinks);
    }
};

} // namespace culimit
