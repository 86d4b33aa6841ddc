#include "model/health/normal_rates.h"

#include "kernels/circulant.cuh"
#include "model/health/measured_models.h"
#include "model/health/rates.h"
#include "support/median.h"

namespace culimit {
namespace {

// Smaller work does not fill the card.
constexpr double kFullSide = 4096;
constexpr double kFullBytes = 1 << 30;
constexpr double kFullCopyBytes = 1 << 26;

// `pair_for` gives none for a load that it does not compare.
template <class PairFor>
RateComparison compared_loads(const Card& card, std::string_view source, PairFor pair_for) {
    RateComparison comparison{source};
    for (const Result& result : card.report.cases) {
        if (result.seen.load && result.is_right()) {
            if (std::optional<RatePair> pair = pair_for(result, *result.seen.load)) {
                comparison.pairs.push_back(std::move(*pair));
            }
        }
    }
    return comparison;
}

std::optional<Rate> full_memory_rate(const Result& result, double margin) {
    const std::optional<Timing>& timing = result.seen.timing;
    if (result.probe != "memory" || !timing || !timing->warm || !timing->gb_per_s ||
        number_parameter_of(result, "bytes") < kFullBytes) {
        return std::nullopt;
    }
    return Rate{result.id, "", *timing->gb_per_s, "GB/s", margin};
}

std::optional<Rate> full_burn_rate(const Result& result, const LoadFigures& load, const Card& card,
                                   double margin) {
    // The default: a row of tiles for each two SMs.
    const auto rows = static_cast<double>(kBurnTile * ceil_div(card.facts.multiprocessors, u64{2}));
    if (!is_steady(result) || !load.tflop_per_s || number_parameter_of(result, "m") != rows ||
        std::min(number_parameter_of(result, "n"), number_parameter_of(result, "k")) < kFullSide) {
        return std::nullopt;
    }
    return Rate{result.id, "", *load.tflop_per_s, "TFLOP/s", margin, load.mean_power_w};
}

// A slice has a share of the card that it does not report, or takes turns on it.
bool can_reach_peaks(const Card& card) {
    return !card.is_slice() && !card.is_capped_below(card.board.default_power_limit_w);
}

// The fastest of a load's links for which `counts` holds.
template <class Counts>
std::optional<RatePair> full_link_pair(const Result& result, const LoadFigures& load, double peak,
                                       Counts counts) {
    double fastest = 0;
    for (const LinkFigures& link : load.links) {
        fastest = std::max(fastest, counts(link) ? rate_of_link(link) : 0);
    }
    if (fastest == 0 || number_parameter_of(result, "bytes") < kFullCopyBytes) {
        return std::nullopt;
    }
    return RatePair{{result.id, "", fastest, "GB/s", kLinkPeakMargin}, peak};
}

} // namespace

std::optional<double> sm_mhz_during(const Result& result, const Card& card) {
    const double start_s = result.started_s.value_or(0);
    const double end_s = start_s + result.wall_ms.value_or(0) / 1000;
    std::vector<double> clocks;
    for (const Point& point : card.telemetry.points) {
        if (point.sm_mhz > 0 && point.t_s >= start_s && point.t_s <= end_s) {
            clocks.push_back(point.sm_mhz.value_or(0));
        }
    }
    return clocks.empty() ? std::nullopt : std::optional(upper_median(clocks));
}

RateComparison against_model(const Card& card) {
    const auto* const model = std::ranges::find_if(kMeasuredModels, [&](const MeasuredModel& one) {
        return one.name == card.facts.name && one.multiprocessors == card.facts.multiprocessors &&
               !card.is_capped_below(one.power_limit_w) && !card.is_slice();
    });
    if (model == kMeasuredModels.end()) {
        return {};
    }
    return compared_loads(
        card, "this model's figure", [&](const Result& result, const LoadFigures& load) {
            const bool is_memory = result.probe == "memory";
            const std::optional<Rate> rate = is_memory
                                                 ? full_memory_rate(result, kModelMargin)
                                                 : full_burn_rate(result, load, card, kModelMargin);
            const std::string name = is_memory ? "memory"
                                               : formatted("{} {}", word_in(result.params, "type"),
                                                           word_in(result.seen.details, "engine"));
            const auto* const normal = std::ranges::find(model->loads, name, &MeasuredLoad::load);
            return rate && normal != model->loads.end()
                       ? std::optional(RatePair{*rate, normal->rate, normal->power_w})
                       : std::nullopt;
        });
}

RateComparison against_memory_peak(const Card& card) {
    const auto peak = static_cast<double>(card.facts.peak_gb_per_s.value_or(0));
    return compared_loads(
        card, "the card's peak", [&](const Result& result, const LoadFigures& /*load*/) {
            const std::optional<Rate> rate = full_memory_rate(result, kMemoryPeakMargin);
            return rate && can_reach_peaks(card) && !card.facts.integrated
                       ? std::optional(RatePair{*rate, peak})
                       : std::nullopt;
        });
}

// At the clock that the burn had, since a small card's power limit holds it far below its highest.
RateComparison against_f32_peak(const Card& card) {
    const int architecture = architecture_of(card.facts);
    const double lanes =
        architecture == 60 || (architecture >= 70 && architecture <= kAmpere) ? 64 : 128;
    const double peak_per_mhz = 2 * lanes * static_cast<double>(card.facts.multiprocessors) / 1e6;
    return compared_loads(
        card, "the card's peak", [&](const Result& result, const LoadFigures& load) {
            const std::optional<Rate> rate = full_burn_rate(result, load, card, kF32PeakMargin);
            return rate && can_reach_peaks(card) && word_in(result.params, "type") == "f32"
                       ? std::optional(RatePair{*rate, peak_per_mhz *
                                                           sm_mhz_during(result, card).value_or(0)})
                       : std::nullopt;
        });
}

RateComparison against_pcie_peak(const Card& card) {
    // GB/s of one lane, by generation.
    constexpr std::array kLaneRates{0.0, 0.25, 0.5, 0.985, 1.969, 3.938, 7.563};
    const PcieLink pcie = card.telemetry.pcie_under_load.value_or(PcieLink{});
    const double peak = kLaneRates.at(std::min(pcie.generation, kLaneRates.size() - 1)) *
                        static_cast<double>(pcie.width);
    return compared_loads(
        card, "the PCIe link's rate", [&](const Result& result, const LoadFigures& load) {
            return full_link_pair(result, load, peak,
                                  [](const LinkFigures& link) { return link.to == "host"; });
        });
}

RateComparison against_nvlink_peak(const Card& card) {
    // GB/s each way. Links have had at least as much since Volta, but for those of the GA10x chips,
    // whose four links all go to one peer.
    constexpr double kNvlinkRate = 25;
    // Without a switch, the links are shared among the peers, of which some may be hidden.
    constexpr u64 kFewestSharers = 3;
    const u64 sharers =
        card.board.fabric == true ? 1 : std::max(kFewestSharers + 1, card.gpus_on_node()) - 1;
    const double peak =
        kNvlinkRate * static_cast<double>(card.active_nvlinks()) / static_cast<double>(sharers);
    return compared_loads(
        card, "its NVLinks' rate to one peer", [&](const Result& result, const LoadFigures& load) {
            return full_link_pair(result, load, peak,
                                  [](const LinkFigures& link) { return link.direct == true; });
        });
}

RateComparison against_baseline(const Card& card) {
    RateComparison comparison{"the baseline's figure"};
    if (card.baseline == nullptr || card.baseline->model != card.facts.name) {
        return comparison;
    }
    for (const Rate& rate : figures_of(card).rates) {
        const auto normal = std::ranges::find(card.baseline->rates, rate.key(), &Rate::key);
        if (normal != card.baseline->rates.end()) {
            comparison.pairs.push_back({rate, normal->value, normal->power_w.value_or(0)});
        }
    }
    return comparison;
}

} // namespace culimit
