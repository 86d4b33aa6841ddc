// Whether rates and power are normal: for the card's own peak, its model, and the user's baseline.
#include "kernels/circulant.cuh"
#include "model/health/measured_models.h"
#include "model/health/rates.h"

namespace culimit {
namespace {

// Each model was measured on few cards.
constexpr double kModelMargin = 0.15;
// No kernel reaches a peak, and small cards are held far below it by their power limits.
constexpr double kMemoryPeakMargin = 0.40;
constexpr double kF32PeakMargin = 0.70;
constexpr double kLinkPeakMargin = 0.60;
constexpr double kMostShareOfPowerLimit = 1.10;
// Smaller work does not fill the card.
constexpr double kFullSide = 4096;
constexpr double kFullBytes = 1 << 30;
constexpr double kFullCopyBytes = 1 << 26;

struct RateJudge {
    Signs& signs;
    const DeviceFacts& facts;
    const Telemetry& telemetry;

    void add(std::optional<Sign> sign) const { add_sign(signs, std::move(sign)); }

    Board board() const { return telemetry.board.value_or(Board{}); }

    bool is_capped_below(std::optional<double> limit_w) const {
        return limit_w && telemetry.power_limit_w && *telemetry.power_limit_w < 0.99 * *limit_w;
    }

    std::optional<double> f32_peak() const {
        const int architecture = architecture_of(facts);
        const double lanes =
            architecture == 60 || (architecture >= 70 && architecture <= 80) ? 64 : 128;
        const std::optional<double> mhz = board().max_sm_mhz;
        return mhz ? std::optional(2 * lanes * static_cast<double>(facts.multiprocessors) * *mhz /
                                   1e6)
                   : std::nullopt;
    }

    void hold_links_against_peak(const Result& result, const LoadFigures& load) const {
        // GB/s of one lane, by generation.
        constexpr std::array kLaneRates{0.0, 0.25, 0.5, 0.985, 1.969, 3.938, 7.563};
        const PcieLink pcie = telemetry.pcie_under_load.value_or(PcieLink{});
        const double peak = kLaneRates.at(std::min(pcie.generation, kLaneRates.size() - 1)) *
                            static_cast<double>(pcie.width);
        for (const LinkFigures& link : load.links) {
            if (link.to == "host" && number_parameter_of(result, "bytes") >= kFullCopyBytes) {
                std::optional<Sign> sign =
                    slowness_of({result.id, "", std::min(link.out_gb_per_s, link.in_gb_per_s),
                                 "GB/s", kLinkPeakMargin},
                                peak, "the PCIe link's rate");
                if (sign) {
                    sign->remedy = Remedy::check_slot;
                    add(sign);
                }
            }
        }
    }

    // The load's name among a model's figures, with its rate; none where it does not fill the card.
    static std::optional<std::pair<std::string, Rate>> full_rate_of(const Result& result,
                                                                    const LoadFigures& load) {
        const std::optional<Timing>& timing = result.seen.timing;
        if (result.probe == "memory" && timing && timing->warm && timing->gb_per_s &&
            number_parameter_of(result, "bytes") >= kFullBytes) {
            return {{"memory", {result.id, "", *timing->gb_per_s, "GB/s"}}};
        }
        const auto is_full = [&](const char* side) {
            return number_parameter_of(result, side) >= kFullSide;
        };
        if (is_steady(result) && load.tflop_per_s && is_full("n") && is_full("k")) {
            return {{formatted("{} {}", word_in(result.params, "type"),
                               word_in(result.seen.details, "engine")),
                     {result.id, "", *load.tflop_per_s, "TFLOP/s", 0, load.mean_power_w}}};
        }
        return std::nullopt;
    }

    void hold_against_peak(const Result& result, std::string_view kind, Rate rate) const {
        if (is_capped_below(board().default_power_limit_w)) {
            return;
        }
        if (kind == "memory" && facts.peak_gb_per_s && !facts.integrated) {
            rate.margin = kMemoryPeakMargin;
            add(slowness_of(rate, static_cast<double>(*facts.peak_gb_per_s), "the card's peak"));
        } else if (kind.starts_with("f32") && has_default_rows(result)) {
            rate.margin = kF32PeakMargin;
            add(slowness_of(rate, f32_peak().value_or(0), "the card's peak"));
        }
    }

    // A row of tiles for each two SMs.
    bool has_default_rows(const Result& result) const {
        return number_parameter_of(result, "m") ==
               static_cast<double>(kBurnTile * ceil_div(facts.multiprocessors, u64{2}));
    }

    const MeasuredModel* model() const {
        const auto* const found = std::find_if(
            kMeasuredModels.begin(), kMeasuredModels.end(), [&](const MeasuredModel& one) {
                return one.name == facts.name && one.multiprocessors == facts.multiprocessors;
            });
        return found != kMeasuredModels.end() && !is_capped_below(found->power_limit_w) ? found
                                                                                        : nullptr;
    }

    bool hold_against_model(const Result& result, std::string_view kind, Rate rate) const {
        const MeasuredModel* const measured = model();
        if (measured == nullptr || (kind != "memory" && !has_default_rows(result))) {
            return false;
        }
        rate.margin = kModelMargin;
        const auto* const normal =
            std::find_if(measured->loads.begin(), measured->loads.end(),
                         [&](const MeasuredLoad& one) { return one.load == kind; });
        if (normal == measured->loads.end()) {
            return false;
        }
        add(slowness_of(rate, normal->rate, "this model's figure"));
        add(odd_power_of(rate, normal->power_w, "this model's figure"));
        return true;
    }

    // Gives whether its model has a figure for it.
    bool judge(const Result& result, const LoadFigures& load) const {
        hold_links_against_peak(result, load);
        if (is_steady(result) && load.share_of_power_limit > kMostShareOfPowerLimit) {
            add(Sign{Health::watch,
                     formatted("{} drew {:.0f}% of the power limit (the most allowed is {:.0f}%)",
                               result.id, 100 * load.share_of_power_limit.value_or(0),
                               100 * kMostShareOfPowerLimit),
                     Remedy::check_power});
        }
        const auto full = full_rate_of(result, load);
        if (!full) {
            return false;
        }
        hold_against_peak(result, full->first, full->second);
        return hold_against_model(result, full->first, full->second);
    }
};

void hold_against_baseline(Signs& signs, const Baseline& own, const Baseline& baseline) {
    if (own.model != baseline.model) {
        signs.push_back(
            {Health::good,
             formatted("the baseline is of another model, {}, and was not used", baseline.model)});
        return;
    }
    u64 compared = 0;
    for (const Rate& rate : own.rates) {
        for (const Rate& normal : baseline.rates) {
            if (std::tie(rate.load, rate.unit, rate.conditions) !=
                std::tie(normal.load, normal.unit, normal.conditions)) {
                continue;
            }
            ++compared;
            add_sign(signs, slowness_of(rate, normal.value, "the baseline's figure"));
            add_sign(signs,
                     odd_power_of(rate, normal.power_w.value_or(0), "the baseline's figure"));
        }
    }
    signs.push_back(
        {Health::good,
         formatted(
             "{} of {} compared with the baseline{}", compared, counted(own.rates.size(), "rate"),
             compared < own.rates.size()
                 ? ", which lacks the rest or ran them with another engine, duration or power limit"
                 : "")});
    if (own.active_nvlinks < baseline.active_nvlinks) {
        signs.push_back({Health::watch,
                         formatted("{} active, and the baseline has {}",
                                   counted(own.active_nvlinks, "NVLink"), baseline.active_nvlinks),
                         Remedy::check_nvlink});
    }
}

} // namespace

void add_rate_signs(Signs& signs, const Report& report, const Baseline* baseline) {
    const Telemetry none;
    const RateJudge judge{signs, report.head.environment.device.value(),
                          report.telemetry ? *report.telemetry : none};
    u64 loads = 0;
    u64 measured = 0;
    for (const Result& result : report.cases) {
        if (result.seen.load && result.is_right()) {
            loads += is_steady(result) ? 1 : 0;
            measured += judge.judge(result, *result.seen.load) ? 1 : 0;
        }
    }
    if (const std::optional<double> default_w = judge.board().default_power_limit_w;
        judge.is_capped_below(default_w)) {
        signs.push_back(
            {Health::good, formatted("the power limit is set to {}, under the default of {}, so "
                                     "rates are compared only with runs at the same limit",
                                     rate_text(judge.telemetry.power_limit_w.value_or(0), "W"),
                                     rate_text(default_w.value_or(0), "W"))});
    } else if (loads + measured != 0) {
        signs.push_back(
            {Health::good,
             measured != 0
                 ? formatted("{} compared with this model's figures, with a margin of {:.0f}%",
                             counted(measured, "load"), 100 * kModelMargin)
                 : "culimit has no figures for these loads on this model at this power limit; name "
                   "a healthy card's run with --baseline"});
    }
    if (baseline != nullptr) {
        hold_against_baseline(signs, figures_of(report), *baseline);
    }
}

} // namespace culimit
