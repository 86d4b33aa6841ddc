// Finds the GPUs that differ from the others of their model.
#include "model/health/rate_comparison.h"
#include "model/health/rates.h"
#include "output/fleet/fleet.h"
#include "output/fleet/votes.h"
#include "support/median.h"

#include <set>

namespace culimit {
namespace {

using LikeGpus = std::vector<FleetGpu*>;

// A figure of a GPU that should be no lower than that of its peers.
struct Trait {
    Rule rule;
    // Then it is held against that instead.
    bool (*is_ordered)(const Spec& spec);
    // 0 where it is not known.
    double (*value)(const SurveyedRun& run);
    // Of a value, to stand in "it has ..., where its peers have ...".
    std::string (*text)(double value);
    // Only those with the same group are peers.
    std::string (*group)(const SurveyedRun& run) = nullptr;
    double margin = 0;
    // Where half may rightly have less.
    bool needs_majority = false;
};

const std::vector<Trait> kTraits{
    {{"ECC is off, and is on in its peers.", Health::watch, Remedy::align_settings},
     [](const Spec& spec) { return spec.ecc.has_value(); },
     [](const SurveyedRun& run) { return run.facts.ecc ? *run.facts.ecc ? 2.0 : 1.0 : 0.0; },
     [](double value) { return std::string(value == 2 ? "ECC on" : "ECC off"); }},
    {{"Its power limit is lower than that of its peers with the same default. A limit that all "
      "share is a note.",
      Health::watch, Remedy::align_settings},
     [](const Spec& spec) { return spec.power_limit_w.has_value(); },
     [](const SurveyedRun& run) { return run.kind.is_laptop ? 0 : run.power_limit_w.value_or(0); },
     [](double watts) { return "a power limit of " + rate_text(watts, "W"); },
     [](const SurveyedRun& run) {
         return formatted("{}", run.board.default_power_limit_w.value_or(0));
     },
     0.01},
    {{"Its default power limit is lower than that of its peers with the same part number, except "
      "on a GeForce.",
      Health::watch, Remedy::align_software},
     [](const Spec& spec) { return spec.power_limit_w.has_value(); },
     [](const SurveyedRun& run) {
         return run.kind.is_geforce ? 0 : run.board.default_power_limit_w.value_or(0);
     },
     [](double watts) { return "a default power limit of " + rate_text(watts, "W"); },
     [](const SurveyedRun& run) { return run.board.part; },
     0.01},
    {{"It has fewer SMs.", Health::watch, Remedy::check_order},
     [](const Spec& spec) { return spec.multiprocessors.has_value(); },
     [](const SurveyedRun& run) { return static_cast<double>(run.facts.multiprocessors); },
     [](double count) { return formatted("{} SMs", count); }},
    // Drivers keep different amounts for themselves, and ECC takes some of GDDR memory.
    {{"It has over 2% less memory than its peers with the same ECC mode.", Health::watch,
      Remedy::check_order},
     [](const Spec& spec) { return spec.memory.has_value(); },
     [](const SurveyedRun& run) { return static_cast<double>(run.facts.total_memory); },
     [](double bytes) { return human_bytes(static_cast<u64>(bytes)) + " of memory"; },
     [](const SurveyedRun& run) { return std::string(run.facts.ecc == true ? "on" : "off"); },
     0.02},
    {{"Its slot allows only an older PCIe generation.", Health::watch, Remedy::check_slot},
     [](const Spec& spec) { return spec.pcie_generation().has_value(); },
     [](const SurveyedRun& run) { return static_cast<double>(run.best_pcie.generation); },
     [](double generation) { return formatted("PCIe gen {}", generation); }},
    {{"Its slot allows fewer PCIe lanes.", Health::watch, Remedy::check_slot},
     [](const Spec& spec) { return spec.pcie_width().has_value(); },
     [](const SurveyedRun& run) { return static_cast<double>(run.best_pcie.width); },
     [](double lanes) { return formatted("PCIe x{}", lanes); }},
    {{"It has fewer active NVLinks than most.", Health::watch, Remedy::check_nvlink},
     [](const Spec& spec) { return spec.nvlinks.has_value(); },
     [](const SurveyedRun& run) {
         return run.has_readings ? static_cast<double>(run.figures.active_nvlinks + 1) : 0;
     },
     [](double value) { return counted(static_cast<u64>(value) - 1, "active NVLink"); },
     nullptr,
     0,
     true},
};

constexpr double kMostExtraHeat = 12;
constexpr double kSamePower = 0.10;
// Of two, neither is the norm for heat or power.
constexpr std::size_t kFewestForNorm = 3;

const Rule kHotRule{formatted("In a steady load it is over {} C hotter than the median, at no more "
                              "than {:.0f}% more power. This takes {} GPUs, and leaves out GeForce "
                              "cards, whose coolers differ.",
                              kMostExtraHeat, 100 * kSamePower, kFewestForNorm),
                    Health::watch, Remedy::check_cooling};
const Rule kOddVbiosRule{
    "Its VBIOS differs from that of most boards with its part number, except on a GeForce.",
    Health::watch, Remedy::align_software};

void compare_trait(const Trait& trait, const LikeGpus& gpus) {
    std::map<std::string, std::pair<LikeGpus, std::vector<double>>> groups;
    for (FleetGpu* const gpu : gpus) {
        if (const double value = trait.value(gpu->latest());
            value > 0 && !trait.is_ordered(gpu->latest().spec)) {
            auto& [members, values] =
                groups[trait.group != nullptr ? trait.group(gpu->latest()) : ""];
            members.push_back(gpu);
            values.push_back(value);
        }
    }
    for (const auto& [name, group] : groups) {
        const auto& [members, values] = group;
        const double usual = upper_median(values);
        const auto as_high =
            std::ranges::count_if(values, [&](double one) { return one >= usual; });
        if (trait.needs_majority && 2 * as_high <= std::ssize(values)) {
            continue;
        }
        for (FleetGpu* const gpu : members) {
            if (const double own = trait.value(gpu->latest()); own < (1 - trait.margin) * usual) {
                gpu->signs.push_back(trait.rule.sign(formatted(
                    "it has {}, where its peers have {}", trait.text(own), trait.text(usual))));
            }
        }
    }
}

// One load's figures: each GPU's vote, which is its latest, and all that are to be judged.
template <class Figure> struct Ballot {
    std::vector<const Figure*> votes;
    std::vector<std::pair<FleetGpu*, const Figure*>> all;

    // A GPU's figures come together, the latest first.
    void add(FleetGpu* gpu, const Figure& figure) {
        if (all.empty() || all.back().first != gpu) {
            votes.push_back(&figure);
        }
        all.emplace_back(gpu, &figure);
    }

    // Of those that have it.
    template <class Member> std::vector<double> values(Member member) const {
        std::vector<double> found;
        for (const Figure* const vote : votes) {
            if (const std::optional<double> value = vote->*member) {
                found.push_back(*value);
            }
        }
        return found;
    }
};

void compare_rates(Fleet& fleet, const std::string& model, const LikeGpus& gpus) {
    std::map<std::array<std::string_view, 3>, Ballot<Rate>> ballots;
    for (FleetGpu* const gpu : gpus) {
        for (const SurveyedRun* const run : gpu->runs) {
            for (const Rate& rate : run->figures.rates) {
                ballots[rate.key()].add(gpu, rate);
            }
        }
    }
    std::map<FleetGpu*, std::vector<RatePair>> pairs;
    for (const auto& [key, ballot] : ballots) {
        if (ballot.votes.size() == 1) {
            continue;
        }
        Spread spread{model, *ballot.votes.front(), ballot.values(&Rate::value)};
        std::sort(spread.values.begin(), spread.values.end());
        const double median = spread.median.value = upper_median(spread.values);
        const std::vector<double> powers = ballot.values(&Rate::power_w);
        const double median_w = powers.size() >= kFewestForNorm ? upper_median(powers) : 0;
        for (const auto& [gpu, rate] : ballot.all) {
            pairs[gpu].push_back({*rate, median, median_w});
            const double share = median > 0 ? rate->value / median : 1;
            gpu->slowest_share = std::min(gpu->slowest_share.value_or(share), share);
        }
        fleet.spreads.push_back(std::move(spread));
    }
    for (auto& [gpu, own] : pairs) {
        add_signs(gpu->signs, checks_against_other_gpus(), {"the median", std::move(own)});
    }
}

void compare_heat(const LikeGpus& gpus) {
    std::map<std::string_view, Ballot<LoadHeat>> ballots;
    for (FleetGpu* const gpu : gpus) {
        for (const SurveyedRun* const run : gpu->runs) {
            for (const LoadHeat& heat : run->heats) {
                ballots[heat.load].add(gpu, heat);
            }
        }
    }
    std::set<const FleetGpu*> named;
    for (const auto& [load, ballot] : ballots) {
        const double usual_c = upper_median(ballot.values(&LoadHeat::temperature_c));
        const double usual_w = upper_median(ballot.values(&LoadHeat::power_w));
        for (const auto& [gpu, heat] : ballot.all) {
            if (ballot.votes.size() >= kFewestForNorm &&
                heat->temperature_c > usual_c + kMostExtraHeat &&
                heat->power_w <= (1 + kSamePower) * usual_w && named.insert(gpu).second) {
                gpu->signs.push_back(kHotRule.sign(
                    formatted("{} heated it to {} at {}, and its peers to {} at {}", load,
                              rate_text(heat->temperature_c, "C"), rate_text(heat->power_w, "W"),
                              rate_text(usual_c, "C"), rate_text(usual_w, "W"))));
            }
        }
    }
}

void compare_firmware(Fleet& fleet, const std::string& model, const LikeGpus& gpus) {
    // Each board part has firmware of its own.
    std::map<std::string, Votes<std::string>> vbioses;
    for (const FleetGpu* const gpu : gpus) {
        vbioses[gpu->latest().board.part].add(gpu->latest().board.vbios);
    }
    for (FleetGpu* const gpu : gpus) {
        const Board& board = gpu->latest().board;
        if (std::string odd = odd_vote(vbioses[board.part], board.vbios, "VBIOS", "such board");
            !odd.empty()) {
            gpu->signs.push_back(kOddVbiosRule.sign(std::move(odd)));
        }
    }
    for (const auto& [part, votes] : vbioses) {
        note_if_mixed(fleet.notes, votes, "VBIOS of the " + model);
    }
}

void note_power_caps(Fleet& fleet, const LikeGpus& gpus) {
    std::map<double, std::set<std::string>> capped;
    for (const FleetGpu* const gpu : gpus) {
        const SurveyedRun& run = gpu->latest();
        if (run.power_limit_w && run.power_limit_w < run.board.default_power_limit_w) {
            capped[*run.power_limit_w].insert(run.node);
        }
    }
    for (const auto& [limit_w, nodes] : capped) {
        fleet.notes.push_back(formatted(
            "A power limit of {} is set on {}{}. GPUs with it are compared only with each other.",
            rate_text(limit_w, "W"), *nodes.begin(),
            nodes.size() > 1 ? " and " + counted(nodes.size() - 1, "more node") : ""));
    }
}

} // namespace

void compare_gpus(Fleet& fleet) {
    std::map<std::string, LikeGpus> models;
    for (FleetNode& node : fleet.nodes) {
        for (FleetGpu& gpu : node.gpus) {
            if (gpu.latest().was_reached && !gpu.is_gone) {
                models[gpu.latest().facts.name].push_back(&gpu);
            }
        }
    }
    for (const auto& [model, gpus] : models) {
        for (const Trait& trait : kTraits) {
            compare_trait(trait, gpus);
        }
        compare_rates(fleet, model, gpus);
        if (!gpus.front()->latest().kind.is_geforce) {
            compare_heat(gpus);
            compare_firmware(fleet, model, gpus);
        }
        note_power_caps(fleet, gpus);
    }
}

RuleSection like_gpu_rules() {
    RuleSection section{
        "A GPU among its peers",
        "`fleet` and the end of `run --device all` hold each GPU against the median of its "
        "*peers*, "
        "the GPUs of the same model. Each GPU has one vote, which is its latest run. They compare "
        "[rates and power](#rates-and-power) too.",
        rules_in(kTraits)};
    section.rules.insert(section.rules.end(), {kHotRule, kOddVbiosRule});
    return section;
}

} // namespace culimit
