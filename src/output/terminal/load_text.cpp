#include "output/terminal/load_text.h"

#include "model/health/rates.h"
#include "model/result/limit_table.h"
#include "output/terminal/result_text.h"

namespace culimit {
namespace {

std::string figure(const std::optional<double>& value, std::string_view unit) {
    return value ? rate_text(*value, unit) : "";
}

std::string listed(std::vector<std::string> parts) {
    std::erase(parts, "");
    return joined(parts, ", ");
}

std::string share(const std::optional<double>& part, std::string_view whole) {
    return part ? formatted("{:.1f}% of {}", 100 * *part, whole) : "";
}

// Of several, the slowest.
std::string links_text(const std::vector<LinkFigures>& links) {
    const auto slowest = std::min_element(links.begin(), links.end(),
                                          [](const LinkFigures& left, const LinkFigures& right) {
                                              return left.out_gb_per_s < right.out_gb_per_s;
                                          });
    return slowest == links.end()
               ? ""
               : formatted("{} to {} and {} back{}", rate_text(slowest->out_gb_per_s, "GB/s"),
                           slowest->to == slowest->from ? "a second context" : slowest->to,
                           rate_text(slowest->in_gb_per_s, "GB/s"),
                           links.size() > 1 ? formatted(", the slowest of {}", links.size()) : "");
}

std::string collective_text(const std::optional<CollectiveFigures>& figures) {
    if (!figures || !figures->bus_gb_per_s) {
        return {};
    }
    return formatted("busbw {}, algbw {}, {} on {}", figure(figures->bus_gb_per_s, "GB/s"),
                     figure(figures->algorithm_gb_per_s, "GB/s"), counted(figures->ranks, "rank"),
                     counted(figures->gpus, "GPU"));
}

std::string links_line(const Telemetry& telemetry) {
    const std::optional<PcieLink>& pcie = telemetry.pcie_under_load;
    const std::optional<Nvlinks>& nvlinks = telemetry.nvlinks;
    return listed(
        {pcie ? formatted("PCIe gen {} x{} under load", pcie->generation, pcie->width) : "",
         nvlinks ? formatted("{} of {} active", nvlinks->active, counted(nvlinks->total, "NVLink"))
                 : ""});
}

std::string extremes_line(const Telemetry& telemetry) {
    const Point most = telemetry.extremes();
    const std::string highest = listed(
        {figure(most.temperature_c, "C"), figure(most.memory_temperature_c, "C in the memory"),
         figure(most.power_w, "W") + (most.power_w && telemetry.power_limit_w
                                          ? " of " + figure(telemetry.power_limit_w, "W")
                                          : ""),
         most.fan_percent ? formatted("{}% of the fans' speed", *most.fan_percent) : ""});
    return listed(
        {highest.empty() ? "" : "up to " + highest,
         most.throttled.empty() ? "" : "throttled by " + joined(most.throttled, " and ")});
}

std::string counts_line(const Telemetry& telemetry) {
    std::vector<std::string> parts;
    for (const auto& [name, rise] : telemetry.changes) {
        parts.push_back(rise != 0 ? formatted("{} rose by {}", name, with_commas(rise)) : "");
    }
    if (!parts.empty() && listed(parts).empty()) {
        parts = {
            find_named(telemetry.changes, kUncorrectedErrors) != nullptr ? "no ECC errors" : "",
            find_named(telemetry.changes, kUncorrectedRows) != nullptr ? "no rows remapped" : ""};
    }
    parts.emplace_back(telemetry.remap_pending == true ? "a row's remapping awaits a reset" : "");
    parts.emplace_back(telemetry.remap_failed == true ? "a row's remapping has failed" : "");
    parts.push_back(telemetry.xid_count ? counted(*telemetry.xid_count, "Xid") : "");
    return listed(parts);
}

} // namespace

std::string live_text(const std::optional<Point>& now, const LoadProgress& load,
                      u64 earlier_errors) {
    const auto rate = [](double value) { return value > 0 ? std::optional(value) : std::nullopt; };
    return listed({figure(now.value_or(Point{}).temperature_c, "C"),
                   figure(now.value_or(Point{}).power_w, "W"),
                   figure(rate(load.tflop_per_s), "TFLOP/s"), figure(rate(load.gb_per_s), "GB/s"),
                   counted(earlier_errors + load.errors, "error")});
}

Table load_table(const std::vector<Result>& results) {
    Table table{{"Case", "Time", "Rate", "Power and heat"}};
    for (const Result& result : results) {
        const std::optional<LoadFigures>& load = result.seen.load;
        if (!load || (load->seconds < 1 && load->share_of_memory < 0.5 && !load->collective)) {
            continue;
        }
        const Scalar* const engine = find_named(result.seen.details, "engine");
        const bool is_own = engine != nullptr && scalar_text(*engine) == name_of(Engine::own);
        table.rows.push_back(
            {result.id, human_seconds(load->seconds),
             listed({figure(load->tflop_per_s, is_own ? "TFLOP/s without cuBLAS" : "TFLOP/s"),
                     figure(load->gb_per_s, "GB/s"), share(load->share_of_memory, "the memory"),
                     load->multiprocessors ? counted(*load->multiprocessors, "SM") : "",
                     load->results_per_s
                         ? formatted("{} at {:.3g} results/s", counted(load->units.size(), "unit"),
                                     *load->results_per_s)
                         : "",
                     links_text(load->links), collective_text(load->collective)}),
             listed({figure(load->mean_power_w, "W"),
                     share(load->share_of_power_limit, "the limit"),
                     figure(load->max_temperature_c, "C")})});
    }
    return table;
}

Table limits_as_table(const Report& report) {
    const auto number = [](const std::optional<u64>& value) {
        return value ? with_commas(*value) : "none";
    };
    Table table{{"Limit", "Reported", "Largest that worked", "First that failed", "As reported"}};
    for (const LimitRow& row :
         limit_table(report.cases, report.head.environment.device.value_or(DeviceFacts{}))) {
        table.rows.push_back({row.name, number(row.reported), number(row.measured),
                              number(row.first_bad),
                              !row.agrees   ? "unknown"
                              : *row.agrees ? "yes"
                                            : "NO"});
    }
    return table;
}

std::vector<std::string> telemetry_lines(const std::optional<Telemetry>& telemetry) {
    constexpr std::size_t kMostXidsShown = 10;
    if (!telemetry) {
        return {};
    }
    std::vector<std::string> lines{extremes_line(*telemetry), counts_line(*telemetry),
                                   links_line(*telemetry)};
    std::vector<Xid> xids = telemetry->xids;
    std::stable_partition(xids.begin(), xids.end(), [](const Xid& xid) { return !xid.deliberate; });
    xids.resize(std::min(xids.size(), kMostXidsShown));
    for (const Xid& xid : xids) {
        lines.push_back(formatted("Xid {} at {}{}{}", xid.xid, human_seconds(xid.t_s),
                                  xid.during.empty() ? "" : ", during " + xid.during,
                                  xid.deliberate ? ", which faults on purpose" : ""));
    }
    if (!telemetry->unavailable.empty()) {
        lines.push_back("unavailable: " + joined(telemetry->unavailable, ", "));
    }
    if (!telemetry->error.empty()) {
        lines.push_back((telemetry->points.empty() ? "unavailable: " : "cut short: ") +
                        telemetry->error);
    }
    std::erase(lines, "");
    return lines;
}

} // namespace culimit
