// Whether a GPU is what was ordered.
#include "model/health/rates.h"
#include "model/health/rule_tables.h"

namespace culimit {
namespace {

using Amount = std::optional<double>;

struct OrderedAmount {
    std::string_view key;
    Remedy remedy;
    Amount (*ordered)(const Spec& spec);
    // None where it could not be read.
    Amount (*found)(const Card& card);
    // To stand in "it has ..., and ... was ordered".
    std::string (*text)(double amount);
};

// A slice reports its own share, and not the card's.
Amount of_whole_card(const Card& card, double amount) {
    return card.is_slice() ? Amount{} : amount;
}

// An idle GPU slows its link, so without a load only the best is known.
Amount of_pcie(const Card& card, u64 PcieLink::*member) {
    const Telemetry& seen = card.telemetry;
    const std::optional<PcieLink> link =
        seen.pcie_under_load ? seen.pcie_under_load : seen.best_pcie;
    return link ? Amount((*link).*member) : Amount{};
}

const std::vector<OrderedAmount> kOrderedAmounts{
    {"memory", Remedy::check_order, [](const Spec& spec) -> Amount { return spec.memory; },
     [](const Card& card) {
         return of_whole_card(card, static_cast<double>(card.facts.total_memory));
     },
     [](double bytes) { return with_commas(static_cast<u64>(bytes) / kMiB) + " MiB of memory"; }},
    {"multiprocessors", Remedy::check_order,
     [](const Spec& spec) -> Amount { return spec.multiprocessors; },
     [](const Card& card) {
         return of_whole_card(card, static_cast<double>(card.facts.multiprocessors));
     },
     [](double count) { return formatted("{} SMs", count); }},
    {"ecc", Remedy::align_settings, [](const Spec& spec) -> Amount { return spec.ecc; },
     [](const Card& card) -> Amount { return card.facts.ecc; },
     [](double is_on) { return std::string(is_on != 0 ? "ECC on" : "ECC off"); }},
    {"power_limit_w", Remedy::align_settings, [](const Spec& spec) { return spec.power_limit_w; },
     [](const Card& card) { return card.telemetry.power_limit_w; },
     [](double watts) { return "a power limit of " + rate_text(watts, "W"); }},
    {"pcie.generation", Remedy::check_slot,
     [](const Spec& spec) -> Amount { return spec.pcie_generation(); },
     [](const Card& card) { return of_pcie(card, &PcieLink::generation); },
     [](double generation) { return formatted("PCIe gen {}", generation); }},
    {"pcie.width", Remedy::check_slot, [](const Spec& spec) -> Amount { return spec.pcie_width(); },
     [](const Card& card) { return of_pcie(card, &PcieLink::width); },
     [](double lanes) { return formatted("PCIe x{}", lanes); }},
    {"nvlinks", Remedy::check_nvlink, [](const Spec& spec) -> Amount { return spec.nvlinks; },
     [](const Card& card) {
         return card.telemetry.points.empty()
                    ? Amount{}
                    : of_whole_card(card, static_cast<double>(card.active_nvlinks()));
     },
     [](double count) { return counted(static_cast<u64>(count), "active NVLink"); }},
};

const Rule kOtherModelRule{
    "It is another model. Letter case, spaces, punctuation and the word NVIDIA do not count.",
    Health::bad, Remedy::check_order};
const Rule kFallsShortRule{
    "It has less memory, fewer SMs or active NVLinks, a lower power limit, ECC off, or an older or "
    "narrower PCIe link. The link is taken under load, if the run had any.",
    Health::bad};
const Rule kUnreadOrderRule{"One of those cannot be read, as on a MIG instance.", Health::untested,
                            Remedy::check_nvml};
const Rule kTooFewGpusRule{"For a run on one GPU: its node has fewer GPUs.", Health::bad,
                           Remedy::check_node};

std::string plain_model(const std::string& name) {
    std::string plain = replaced(lowered(name), "nvidia", "");
    std::erase_if(plain, [](char letter) { return std::isalnum(static_cast<u8>(letter)) == 0; });
    return plain;
}

} // namespace

void add_spec_signs(Signs& signs, const Card& card) {
    std::vector<std::string_view> unread;
    if (!card.spec.model.empty() && plain_model(card.spec.model) != plain_model(card.facts.name)) {
        if (card.is_slice()) {
            unread.emplace_back("model");
        } else {
            signs.push_back(kOtherModelRule.sign(
                formatted("it is '{}', and '{}' was ordered", card.facts.name, card.spec.model)));
        }
    }
    for (const OrderedAmount& amount : kOrderedAmounts) {
        const double ordered = amount.ordered(card.spec).value_or(0);
        const Amount found = amount.found(card);
        if (ordered > 0 && !found) {
            unread.push_back(amount.key);
        } else if (found && *found < ordered) {
            signs.push_back({kFallsShortRule.health,
                             formatted("it has {}, and the spec asks for {}", amount.text(*found),
                                       amount.text(ordered)),
                             amount.remedy});
        }
    }
    if (!unread.empty()) {
        signs.push_back(kUnreadOrderRule.sign(
            formatted("it could not be held against the spec's {}", joined(unread, ", "))));
        signs.back().remedy = card.is_slice() ? Remedy::test_whole_card : signs.back().remedy;
    }
}

void add_ordered_node_signs(Signs& signs, const Card& card) {
    if (card.gpus_on_node() < card.spec.gpus.value_or(0)) {
        signs.push_back(kTooFewGpusRule.sign(formatted("its node has {}, and the spec asks for {}",
                                                       counted(card.gpus_on_node(), "GPU"),
                                                       card.spec.gpus.value_or(0))));
    }
    if (card.spec.infiniband) {
        add_infiniband_signs(signs, card.telemetry.infiniband, card.spec);
    }
}

RuleSection spec_rules() {
    return {"The order",
            "These apply with a `--spec`. Each key that it gives "
            "replaces the rules that guess at the same thing from the model or from other GPUs.",
            {kOtherModelRule, kFallsShortRule, kUnreadOrderRule, kTooFewGpusRule}};
}

} // namespace culimit
