// The state and the counters of the card's PCIe link and NVLinks.
#include "model/health/counts.h"
#include "model/health/rule_tables.h"

namespace culimit {
namespace {

// DCGM's diagnostics allow as many.
constexpr u64 kAllowedReplays = 80;

constexpr Count kPcieReplayCount{kPcieReplays, "PCIe replay"};
constexpr Count kNvlinkReplayCount{kNvlinkReplays, "NVLink replay"};
constexpr Count kNvlinkCrcCount{kNvlinkCrcErrors, "NVLink CRC error"};
constexpr Count kNvlinkRecoveryCount{kNvlinkRecoveries, "NVLink recovery event"};

std::string narrow_pcie(const Card& card) {
    const PcieLink best = card.telemetry.best_pcie.value_or(PcieLink{});
    const PcieLink seen = card.telemetry.pcie_under_load.value_or(best);
    const u64 width = std::min(best.width, card.kind.pcie_width.value_or(best.width));
    return !card.has_c2c() &&
                   ((seen.generation < best.generation && !card.spec.pcie_generation()) ||
                    (seen.width < width && !card.spec.pcie_width()))
               ? formatted("the PCIe link ran at gen {} x{} under load, and can do gen {} x{}",
                           seen.generation, seen.width, best.generation, best.width)
               : "";
}

bool is_in_virtual_machine(const Card& card) {
    return card.board.virtualization.value_or(Virtualization::none) != Virtualization::none;
}

// A cloud turns off the links of a GPU that it rents out alone.
bool is_rented_alone(const Card& card) {
    return card.gpus_on_node() <= 1 && is_in_virtual_machine(card);
}

bool lacks_wired_nvlinks(const Card& card) {
    return card.active_nvlinks() == 0 && card.has_wired_nvlinks() && !is_rented_alone(card) &&
           !card.is_slice();
}

// Elsewhere the GPU may have been taken from its baseboard, or passed through without the switches.
bool is_on_whole_baseboard(const Card& card) {
    return card.gpus_on_node() > 1 && (!is_in_virtual_machine(card) || card.board.fabric == true);
}

// Gives the sign where `counts` takes the links that were down throughout.
CardFinder inactive_nvlinks(bool (*counts)(const Card& card)) {
    return [=](const Card& card) {
        const Nvlinks links = card.telemetry.nvlinks.value_or(Nvlinks{});
        return links.lost == 0 && !card.spec.nvlinks &&
                       links.active <
                           std::min(links.total, card.kind.nvlinks.value_or(links.total)) &&
                       counts(card)
                   ? formatted("{} of {} are active", links.active, counted(links.total, "NVLink"))
                   : "";
    };
}

const HealthChecks<Card> kLinkChecks{
    {{"The NVLink fabric has not come up, or has refused the GPU.", Health::bad,
      Remedy::check_fabric},
     [](const Card& card) {
         return card.has_alert(Alert::fabric_down) && !is_rented_alone(card)
                    ? "the GPU has not joined the NVLink fabric"
                    : "";
     }},
    {{"An NVLink goes down during the run.", Health::bad, Remedy::check_nvlink},
     [](const Card& card) {
         const u64 lost = card.telemetry.nvlinks.value_or(Nvlinks{}).lost;
         return lost != 0 ? counted(lost, "NVLink") + " went down during the run" : "";
     }},
    {{"An NVLink has to recover during the run.", Health::bad, Remedy::check_nvlink},
     rose_by({kNvlinkRecoveryCount}, 1)},
    {{"All NVLinks are down on an SXM module, in a node of several GPUs.", Health::bad,
      Remedy::check_nvlink},
     inactive_nvlinks([](const Card& card) {
         return lacks_wired_nvlinks(card) && is_on_whole_baseboard(card);
     })},
    {{"All NVLinks are down on an SXM module that is alone, or in a virtual machine with no "
      "fabric. "
      "The only GPU of a virtual machine needs neither links nor fabric.",
      Health::watch, Remedy::check_nvlink},
     inactive_nvlinks([](const Card& card) {
         return lacks_wired_nvlinks(card) && !is_on_whole_baseboard(card);
     })},
    {{"Some NVLinks are down. A bridged H100 PCIe or NVL uses 12, and an H800 or A800 uses 8.",
      Health::watch, Remedy::check_nvlink},
     inactive_nvlinks([](const Card& card) { return card.active_nvlinks() != 0; })},
    {{"The fabric reports lower bandwidth or an unhealthy route.", Health::watch,
      Remedy::check_fabric},
     raised(Alert::fabric_degraded, "the NVLink fabric reports that it is degraded")},
    {{"The driver asks for a recovery of the IMEX domain.", Health::watch, Remedy::check_imex},
     raised(Alert::imex_recovery, "the driver asks for a recovery of the IMEX domain")},
    {{formatted("The run has more than {} NVLink replays or CRC errors.", kAllowedReplays),
      Health::watch, Remedy::check_nvlink},
     rose_by({kNvlinkReplayCount, kNvlinkCrcCount}, kAllowedReplays + 1)},
    {{formatted("The run has more than {} PCIe replays.", kAllowedReplays), Health::watch,
      Remedy::check_slot},
     rose_by({kPcieReplayCount}, kAllowedReplays + 1)},
    {{"Under load, the PCIe link is narrower or slower than the card and its slot allow. Eight "
      "lanes are enough for a T4, A10G, L4 or L40 and for chips that have only eight, and four for "
      "an A2, an A16 or a laptop. A GPU with NVLink-C2C, such as the GH200, is exempt.",
      Health::watch, Remedy::check_slot},
     narrow_pcie},
    {{"No NVLink is active on a card that needs none, such as one with no bridge.", Health::good},
     inactive_nvlinks([](const Card& card) {
         return card.active_nvlinks() == 0 && !lacks_wired_nvlinks(card);
     })},
    {{"There were replays, CRC errors or recoveries before the run.", Health::good},
     stood_at({kPcieReplayCount, kNvlinkReplayCount, kNvlinkCrcCount, kNvlinkRecoveryCount}, 1)},
};

} // namespace

void add_link_signs(Signs& signs, const Card& card) {
    add_signs(signs, kLinkChecks, card);
}

RuleSection link_rules() {
    return {"PCIe and NVLink", "", rules_in(kLinkChecks)};
}

} // namespace culimit
