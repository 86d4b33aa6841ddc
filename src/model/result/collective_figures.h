// Who took part in a collective, and how fast it was.
#pragma once

#include "support/integers.h"

#include <optional>
#include <string>
#include <vector>

namespace culimit {

struct CollectiveFigures {
    u64 ranks = 0;
    u64 gpus = 0;
    // Empty where all are of one node.
    std::vector<std::string> nodes;
    // Of a call, at its median. The rates are as nccl-tests defines them.
    std::optional<double> time_ms;
    std::optional<double> algorithm_gb_per_s;
    std::optional<double> bus_gb_per_s;
    // Where it did not finish: the nodes of the ranks that died, lagged or never came.
    std::vector<std::string> suspects;

    static void fields(auto& self, auto&& visit) {
        visit("ranks", self.ranks);
        visit("gpus", self.gpus);
        visit("nodes", self.nodes);
        visit("time_ms", self.time_ms);
        visit("algorithm_gb_per_s", self.algorithm_gb_per_s);
        visit("bus_gb_per_s", self.bus_gb_per_s);
        visit("suspects", self.suspects);
    }
};

} // namespace culimit
