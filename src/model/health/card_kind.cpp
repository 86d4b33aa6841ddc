#include "model/health/card_kind.h"

#include "support/names.h"

namespace culimit {
namespace {

struct NamedKind {
    // Each is one or more whole words of a name.
    std::vector<std::string_view> names;
    CardKind kind;
};

// The first that matches counts.
const std::vector<NamedKind> kCardKinds{
    {{"Laptop", "Max Q"}, {.is_laptop = true, .pcie_width = 4}},
    {{"GH200", "GB10"}, {.has_c2c = true}},
    {{"GB200", "GB300"}, {.has_c2c = true, .has_wired_nvlinks = true}},
    // Servers give these half of their lanes, or a quarter.
    {{"T4", "T4G", "A10G", "L4", "L40", "L40S"}, {.pcie_width = 8}},
    {{"A2", "A16"}, {.pcie_width = 4}},
    // These chips have only eight.
    {{"RTX 3050", "RTX 4060", "RTX 5050", "RTX 5060", "RTX 2000 Ada"}, {.pcie_width = 8}},
    {{"H100 PCIe", "H100 NVL"}, {.nvlinks = 12}},
    {{"H800 PCIe", "A800 80GB PCIe", "A800 40GB"}, {.nvlinks = 8}},
    {{"H200 NVL"}, {}},
    {{"H800", "A800"}, {.has_wired_nvlinks = true, .nvlinks = 8}},
    {{"SXM2", "SXM3", "SXM4", "H100", "H200", "H20", "B200", "B300"}, {.has_wired_nvlinks = true}},
};

} // namespace

CardKind kind_of_card(std::string_view name) {
    const std::string words = replaced(formatted(" {} ", name), "-", " ");
    const auto has = [&](std::string_view part) {
        return words.find(formatted(" {} ", part)) != std::string::npos;
    };
    const auto found = std::ranges::find_if(
        kCardKinds, [&](const NamedKind& one) { return std::ranges::any_of(one.names, has); });
    CardKind kind = found != kCardKinds.end() ? found->kind : CardKind{};
    kind.is_geforce = has("GeForce") || has("TITAN");
    kind.is_mig_instance = has("MIG");
    return kind;
}

} // namespace culimit
