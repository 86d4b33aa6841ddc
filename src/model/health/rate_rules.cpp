// Whether rates and power are normal.
#include "model/health/measured_models.h"
#include "model/health/normal_rates.h"
#include "model/health/rates.h"
#include "model/health/rule_tables.h"

namespace culimit {
namespace {

constexpr double kMostShareOfPowerLimit = 1.10;
// From here on it may be the power limit that holds the clocks down.
constexpr double kNearPowerLimit = 0.8;

HealthCheck<Card> slow_against(RateComparison (*compare)(const Card&), double margin,
                               std::string_view what, std::string_view normal, Remedy remedy) {
    return {{formatted("{} {:.0f}% or more under {}.", what, 100 * margin, normal), Health::watch,
             remedy},
            [compare](const Card& card) { return slowness_in(compare(card)); }};
}

// What `describe` says of the first steady load of which it says anything.
template <class Describe> std::string first_steady_load(const Card& card, Describe describe) {
    for (const Result& result : card.report.cases) {
        if (is_steady(result) && result.is_right()) {
            if (std::string text = describe(result, result.seen.load.value()); !text.empty()) {
                return text;
            }
        }
    }
    return {};
}

std::string excess_power(const Card& card) {
    return first_steady_load(card, [&](const Result& result, const LoadFigures& load) {
        return !card.kind.is_laptop && load.share_of_power_limit > kMostShareOfPowerLimit
                   ? formatted("{} drew {:.0f}% of the power limit (the most allowed is {:.0f}%)",
                               result.id, 100 * load.share_of_power_limit.value_or(0),
                               100 * kMostShareOfPowerLimit)
                   : "";
    });
}

std::string low_clock(const Card& card) {
    const double highest = card.board.max_sm_mhz.value_or(0);
    return first_steady_load(card, [&](const Result& result, const LoadFigures& load) {
        const double mhz = sm_mhz_during(result, card).value_or(highest);
        return load.tflop_per_s && !card.kind.is_laptop && mhz < highest / 3 &&
                       load.share_of_power_limit.value_or(1) < kNearPowerLimit
                   ? formatted("{} ran at {} of {}, with power to spare", result.id,
                               rate_text(mhz, "MHz"), rate_text(highest, "MHz"))
                   : "";
    });
}

std::string unused_baseline(const Card& card) {
    if (card.baseline == nullptr || !against_baseline(card).pairs.empty()) {
        return {};
    }
    return card.baseline->model != card.facts.name
               ? formatted("the baseline is of another model, {}, so nothing was compared with it",
                           card.baseline->model)
               : "nothing could be compared with the baseline, which has other loads, or ran them "
                 "with another engine, duration or power limit";
}

std::string use_of_baseline(const Card& card) {
    const std::size_t compared = against_baseline(card).pairs.size();
    if (compared == 0) {
        return {};
    }
    const std::size_t rates = figures_of(card).rates.size();
    return formatted(
        "{} of {} compared with the baseline{}", compared, counted(rates, "rate"),
        compared < rates
            ? ", which lacks the rest or ran them with another engine, duration or power limit"
            : "");
}

std::string use_of_model(const Card& card) {
    if (const std::size_t loads = against_model(card).pairs.size(); loads != 0) {
        return formatted("{} compared with this model's figures, with a margin of {:.0f}%",
                         counted(loads, "load"), 100 * kModelMargin);
    }
    return card.baseline == nullptr && std::ranges::any_of(card.report.cases, is_steady)
               ? "culimit has no figures for these loads on this model at this power limit; name a "
                 "healthy card's run with --baseline"
               : "";
}

const HealthChecks<Card> kRateChecks{
    slow_against(against_model, kModelMargin, "A steady burn or a memory test is",
                 "culimit's built-in figure for the model", Remedy::check_sharing),
    {{formatted("The mean power of a steady burn is {:.0f}% or more from the built-in figure.",
                100 * kPowerMargin),
      Health::watch, Remedy::check_power},
     [](const Card& card) { return odd_power_in(against_model(card)); }},
    {{formatted("The mean power of a steady load is over {:.0f}% of the limit, except on a laptop.",
                100 * kMostShareOfPowerLimit),
      Health::watch, Remedy::check_power},
     excess_power},
    {{formatted("A steady burn runs at under a third of the highest clock and under {:.0f}% of the "
                "power limit, except on a laptop.",
                100 * kNearPowerLimit),
      Health::watch, Remedy::check_sharing},
     low_clock},
    slow_against(against_memory_peak, kMemoryPeakMargin, "A memory test is",
                 "the card's peak bandwidth", Remedy::check_sharing),
    slow_against(against_f32_peak, kF32PeakMargin, "An f32 burn is",
                 "the card's peak at the clock that it ran at", Remedy::check_sharing),
    slow_against(against_pcie_peak, kLinkPeakMargin, "Copies to or from the host are",
                 "the PCIe link's rate", Remedy::check_slot),
    slow_against(against_nvlink_peak, kLinkPeakMargin, "Copies to the fastest peer are",
                 "the rate of that peer's share of the active NVLinks", Remedy::check_nvlink),
    {{"Fewer NVLinks are active than in the baseline.", Health::watch, Remedy::check_nvlink},
     [](const Card& card) {
         return card.baseline != nullptr && card.baseline->model == card.facts.name &&
                        card.active_nvlinks() < card.baseline->active_nvlinks
                    ? formatted("{} active, and the baseline has {}",
                                counted(card.active_nvlinks(), "NVLink"),
                                card.baseline->active_nvlinks)
                    : "";
     }},
    {{"Nothing can be compared with the `--baseline`, as when it is of another model.",
      Health::untested, Remedy::match_baseline},
     unused_baseline},
    {{"The power limit is below the card's default. The card is then compared only with runs at "
      "the same limit.",
      Health::good},
     [](const Card& card) {
         return card.is_capped_below(card.board.default_power_limit_w)
                    ? formatted("the power limit is set to {}, under the default of {}, so rates "
                                "are compared only with runs at the same limit",
                                rate_text(card.telemetry.power_limit_w.value_or(0), "W"),
                                rate_text(card.board.default_power_limit_w.value_or(0), "W"))
                    : "";
     }},
    {{"Loads were compared with the built-in figures, or the model has none.", Health::good},
     use_of_model},
    {{"Some rates, or all, were compared with the baseline.", Health::good}, use_of_baseline},
};

} // namespace

void add_rate_signs(Signs& signs, const Card& card) {
    add_signs(signs, checks_against_other_gpus(), against_baseline(card));
    add_signs(signs, kRateChecks, card);
}

RuleSection rate_rules() {
    std::vector<std::string> models;
    models.reserve(kMeasuredModels.size());
    for (const MeasuredModel& model : kMeasuredModels) {
        models.push_back(formatted("the {} at {} W", model.name, model.power_limit_w));
    }
    return {
        "Rates and power",
        formatted(
            "A load is *steady* if it does one kind of work for at least 3 s without a break. Two "
            "runs of a load are compared only if they have the same parameters, engine and power "
            "limit. Unless the load is steady, they must also have the same duration. A load is "
            "too short to compare if it lasts less than 1 s or fewer than 15 pulses, though ten "
            "copies of 1 MiB or more are enough for a link. A burn that alternates with a memory "
            "test must last at least 3 s.\n\nThe margins for peaks are wide because they must suit "
            "every card. A `--baseline` from a healthy card of the same model is a much stricter "
            "test. culimit has built-in figures for {}.",
            joined(models, " and ")),
        rules_in(checks_against_other_gpus(), kRateChecks)};
}

} // namespace culimit
