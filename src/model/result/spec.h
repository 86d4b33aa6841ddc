// What was ordered. Each figure is the least that will do, and each is optional.
#pragma once

#include "support/integers.h"

#include <optional>
#include <string>

namespace culimit {

struct OrderedPcie {
    std::optional<u64> generation;
    std::optional<u64> width;

    static void fields(auto& self, auto&& visit) {
        visit("generation", self.generation);
        visit("width", self.width);
    }
};

struct OrderedPorts {
    u64 ports = 1;
    std::optional<double> gbit_per_s;

    static void fields(auto& self, auto&& visit) {
        visit("ports", self.ports);
        visit("gbit_per_s", self.gbit_per_s);
    }
};

struct Spec {
    std::optional<u64> gpus;
    std::string model;
    std::optional<u64> memory;
    std::optional<u64> multiprocessors;
    std::optional<bool> ecc;
    std::optional<double> power_limit_w;
    std::optional<OrderedPcie> pcie;
    std::optional<u64> nvlinks;
    std::optional<OrderedPorts> infiniband;

    std::optional<u64> pcie_generation() const { return pcie.value_or(OrderedPcie{}).generation; }
    std::optional<u64> pcie_width() const { return pcie.value_or(OrderedPcie{}).width; }

    static void fields(auto& self, auto&& visit) {
        visit("gpus", self.gpus);
        visit("model", self.model);
        visit("memory", self.memory);
        visit("multiprocessors", self.multiprocessors);
        visit("ecc", self.ecc);
        visit("power_limit_w", self.power_limit_w);
        visit("pcie", self.pcie);
        visit("nvlinks", self.nvlinks);
        visit("infiniband", self.infiniband);
    }
};

} // namespace culimit
