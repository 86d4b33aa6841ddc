#include "output/terminal/records_text.h"

#include "model/health/rates.h"
#include "output/fleet/survey.h"

namespace culimit {

Table records_table() {
    return {{"GPU", "UUID", "Health", "Heat", "Memory", "Fan", "Power", "PCIe", "NVLinks",
             "ECC errors", "Xids"}};
}

Row records_row(std::size_t number, const Card& card, Health health) {
    const Telemetry& seen = card.telemetry;
    const Point now = seen.points.empty() ? Point{} : seen.points.back();
    const auto figure = [](const std::optional<double>& value, std::string_view unit) {
        return value ? formatted("{:.0f}{}", *value, unit) : "-";
    };
    std::vector<std::string> xids;
    xids.reserve(seen.earlier_xids.size());
    for (const LoggedXid& xid : seen.earlier_xids) {
        xids.push_back(std::to_string(xid.xid));
    }
    return {std::to_string(number),
            short_uuid(card.facts.uuid),
            std::string(name_of(health)),
            figure(now.temperature_c, " C"),
            figure(now.memory_temperature_c, " C"),
            figure(now.fan_percent, "%"),
            formatted("{}/{}", figure(now.power_w, ""), figure(seen.power_limit_w, " W")),
            seen.best_pcie
                ? formatted("gen {} x{}", seen.best_pcie->generation, seen.best_pcie->width)
                : "-",
            seen.nvlinks ? formatted("{}/{}", seen.nvlinks->active, seen.nvlinks->total) : "-",
            card.has_read_ecc()
                ? with_commas(card.earlier(kCorrectedErrors) + card.earlier(kUncorrectedErrors))
                : "-",
            contains(seen.unavailable, kKernelLogReading) ? "-"
            : xids.empty()                                ? "none"
                                                          : joined(xids, " ")};
}

Table ports_table(const std::vector<InfinibandPort>& ports) {
    Table table{{"Port", "State", "Rate"}};
    for (const InfinibandPort& port : ports) {
        table.rows.push_back({port.name, std::string(name_of(port.state)),
                              port.gbit_per_s > 0 ? rate_text(port.gbit_per_s, "Gb/s") : ""});
    }
    return table;
}

} // namespace culimit
