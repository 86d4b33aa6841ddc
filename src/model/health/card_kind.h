// What is normal for a model of card, where the card itself does not tell.
#pragma once

#include "support/integers.h"

#include <optional>
#include <string_view>

namespace culimit {

struct CardKind {
    // It keeps no error records, and each maker has its own firmware, cooler and power limit.
    bool is_geforce = false;
    // It runs at its thermal limit, and borrows power from the CPU.
    bool is_laptop = false;
    // It reaches the host by NVLink-C2C, so its PCIe link carries no data.
    bool has_c2c = false;
    // Its NVLinks are on the baseboard, and not in a bridge that may be left off.
    bool has_wired_nvlinks = false;
    bool is_mig_instance = false;
    // Sound cards run with as few lanes, or links, whatever more they report.
    std::optional<u64> pcie_width;
    std::optional<u64> nvlinks;
};

CardKind kind_of_card(std::string_view name);

} // namespace culimit
