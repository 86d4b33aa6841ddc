#include "model/health/rates.h"

#include "model/plan/collective.h"
#include "model/plan/consensus.h"

#include <cmath>

namespace culimit {
namespace {

constexpr double kShortestSeconds = 1;
constexpr double kSettledSeconds = 3;
// In fewer, it matters too much in which phase the load ends.
constexpr double kFewestPulses = 15;
// Each copy is timed by itself, so their number counts for as much as their time.
constexpr u64 kFewestCopies = 10;

bool holds(const Result& result) {
    const std::string pattern = word_in(result.params, "pattern");
    return number_parameter_of(result, "hold") > 0 && (pattern == "hold" || pattern == "all");
}

// The others wait for the host's count of the votes, or for other ranks.
bool waits_only_for_its_gpu(const Result& result) {
    return result.probe != kConsensusProbe && result.probe != kCollectiveProbe;
}

// The sizes in memory follow what is free, which differs a little from card to card.
std::string conditions_of(const Result& result, const Card& card) {
    std::vector<std::string> parts;
    for (const auto& [name, value] : result.params) {
        if (name == "bytes" || name == "memory") {
            parts.push_back(
                formatted("{}=2^{}", name,
                          std::bit_width(static_cast<u64>(number_parameter_of(result, name)))));
        } else if (name != "engine" && name != "passes" &&
                   !(name == "duration" && is_steady(result))) {
            parts.push_back(formatted("{}={}", name, scalar_text(value)));
        }
    }
    if (result.probe == "burn") {
        parts.push_back("engine=" + word_in(result.seen.details, "engine"));
    }
    if (card.telemetry.power_limit_w && result.probe != "link") {
        parts.push_back(formatted("limit={:.0f}W", *card.telemetry.power_limit_w));
    }
    std::sort(parts.begin(), parts.end());
    return joined(parts, " ");
}

// A slow peer slows the copies of all the others to it, so each GPU stands for its fastest alone.
const LinkFigures* fastest_peer_link(const LoadFigures& load) {
    const LinkFigures* fastest = nullptr;
    for (const LinkFigures& link : load.links) {
        if (link.direct && (fastest == nullptr || rate_of_link(link) > rate_of_link(*fastest))) {
            fastest = &link;
        }
    }
    return fastest;
}

void add_rates(std::vector<Rate>& rates, const Result& result, const Card& card) {
    const LoadFigures& load = result.seen.load.value();
    const std::string conditions = conditions_of(result, card);
    // A slice's sensors measure the work of its neighbours too.
    const std::optional<double> power_w =
        is_steady(result) && !card.is_slice() ? load.mean_power_w : std::nullopt;
    const auto add = [&](RateKind kind, std::string_view which, double value, const char* unit) {
        rates.push_back({formatted("{}{}", result.id, which), conditions, value, unit,
                         margin_of(kind), kind == RateKind::load ? power_w : std::nullopt, kind});
    };
    if (load.tflop_per_s) {
        add(RateKind::load, "", *load.tflop_per_s, "TFLOP/s");
    }
    if (load.gb_per_s) {
        add(RateKind::load, "", *load.gb_per_s, "GB/s");
    }
    for (const LinkFigures& link : load.links) {
        if (link.to == "host") {
            add(RateKind::host_copy, ", the GPU to host", link.out_gb_per_s, "GB/s");
            add(RateKind::host_copy, ", host to the GPU", link.in_gb_per_s, "GB/s");
        }
    }
    if (const LinkFigures* const link = fastest_peer_link(load)) {
        const bool is_nvlink =
            link->direct == true &&
            (card.telemetry.nvlinks ? card.active_nvlinks() != 0 : card.has_wired_nvlinks());
        add(is_nvlink ? RateKind::nvlink_copy : RateKind::pcie_peer_copy,
            formatted(", to its fastest peer by {}", is_nvlink              ? "NVLink"
                                                     : link->direct == true ? "PCIe"
                                                                            : "way of the host"),
            rate_of_link(*link), "GB/s");
    }
}

} // namespace

double number_parameter_of(const Result& result, std::string_view name) {
    const Scalar* const value = find_named(result.params, name);
    const i64* const whole = std::get_if<i64>(value);
    const double* const real = std::get_if<double>(value);
    return whole != nullptr ? static_cast<double>(*whole) : real != nullptr ? *real : 0;
}

std::string word_in(const Named<Scalar>& values, std::string_view name) {
    const Scalar* const value = find_named(values, name);
    return value != nullptr ? scalar_text(*value) : "";
}

bool is_busy_throughout(const Result& result) {
    return number_parameter_of(result, "pulse") == 0 && !holds(result);
}

bool is_steady(const Result& result) {
    return result.seen.load && result.seen.load->seconds >= kSettledSeconds &&
           is_busy_throughout(result) && number_parameter_of(result, "memory") == 0 &&
           waits_only_for_its_gpu(result);
}

bool has_sound_rate(const Result& result) {
    if (!result.is_right() || !result.seen.load || !waits_only_for_its_gpu(result)) {
        return false;
    }
    const double shortest =
        number_parameter_of(result, "memory") > 0
            ? kSettledSeconds
            : std::max(kShortestSeconds, kFewestPulses * number_parameter_of(result, "pulse"));
    return result.seen.load->seconds >= shortest ||
           (result.probe == "link" && result.seen.load->passes >= kFewestCopies &&
            number_parameter_of(result, "bytes") >= kMiB);
}

double margin_of(RateKind kind) {
    switch (kind) {
    case RateKind::load:
        return 0.10;
    // Where the host's memory lies, and what else uses it, moves the rate of a copy much.
    case RateKind::host_copy:
    case RateKind::nvlink_copy:
        return 0.25;
    // So does the way through the node's switches and sockets.
    case RateKind::pcie_peer_copy:
        return 0.50;
    }
    return 0;
}

Baseline figures_of(const Card& card) {
    Baseline figures{.model = card.facts.name, .active_nvlinks = card.active_nvlinks()};
    for (const Result& result : card.report.cases) {
        if (has_sound_rate(result)) {
            add_rates(figures.rates, result, card);
        }
    }
    return figures;
}

std::string rate_text(double value, std::string_view unit) {
    return value >= 100 ? formatted("{} {}", with_commas(std::llround(value)), unit)
                        : formatted("{:.3g} {}", value, unit);
}

} // namespace culimit
