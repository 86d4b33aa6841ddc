#include "output/formats/hunt_text.h"
#include "output/formats/report_formats.h"
#include "output/terminal/caveats.h"
#include "output/terminal/health_text.h"
#include "output/terminal/load_text.h"
#include "output/terminal/result_text.h"
#include "probes/probe.h"
#include "support/embedded.h"
#include "support/json.h"

namespace culimit {
namespace {

// Only what the page shows, since there may be very many.
struct PageCase {
    const Result& result;
    Named<Scalar> params;
    std::optional<double> rate;

    static void fields(auto& self, auto&& visit) {
        visit("id", self.result.id);
        visit("probe", self.result.probe);
        visit("params", self.params);
        visit("bytes", self.result.bytes);
        visit("verdict", self.result.verdict);
        visit("outcome", self.result.seen.outcome);
        visit("reason", self.result.seen.reason);
        visit("rate", self.rate);
        visit("limit", self.result.limit);
    }
};

Json table_data(const Table& table) {
    return {{"header", table.header}, {"rows", table.rows}};
}

// Such as "NVIDIA H200 in node7".
std::string subject_of(const Report& report) {
    const Environment& environment = report.head.environment;
    return formatted("{} in {}", environment.device ? environment.device->name : "No device",
                     environment.host.name);
}

std::vector<Row> identity_and_versions(const Report& report) {
    const Card card(report);
    std::vector<Row> rows = environment_table(report).rows;
    if (!card.facts.uuid.empty()) {
        rows.insert(rows.begin(),
                    {"Card", formatted("{}, at {}", card.facts.uuid, card.facts.pci_bus_id)});
    }
    rows.insert(rows.begin(), {"Host", report.head.environment.host.name});
    return rows;
}

Json page_data(const Report& report) {
    Json data{
        {"summary", headline_of(report)},
        {"card_verdict", card_verdict_of(report)},
        {"exit_code", report.exit_code()},
        {"is_mostly_skipped", !report.hunt && report.summary().is_mostly_skipped()},
        {"stopped", report.ending.stopped},
        {"caveats", caveats_of(report)},
        {"environment", identity_and_versions(report)},
        {"subject", subject_of(report)},
        {"command", joined(report.head.command, " ")},
        {"device", encode(report.head.environment.device.value_or(DeviceFacts{}))},
        {"limits", table_data(limits_as_table(report))},
        {"loads", table_data(load_table(report.cases))},
        {"telemetry", encode(report.telemetry.value_or(Telemetry{}))},
        {"telemetry_lines", telemetry_lines(report.telemetry)},
        {"hunt_tables", Json::array()},
        {"growth", encode(report.hunt ? report.hunt->coverage.growth : std::vector<GrowthPoint>{})},
        {"failures", Json::array()},
        {"cases", Json::array()}};
    if (const Assessment assessment = assess(report); report.telemetry) {
        data["health"] = {{"status", name_of(assessment.health)},
                          {"coverage", coverage_remark(assessment.not_covered)},
                          {"lines", health_lines(assessment)}};
    }
    for (const auto& [heading, table] : report.hunt ? hunt_tables(*report.hunt) : Named<Table>{}) {
        data["hunt_tables"].emplace_back(table_data(table))["heading"] = heading;
    }
    for (const FailureGroup& group : failure_groups(report)) {
        const Result& example = *group.example;
        const Finding* const finding = finding_of(report, example);
        std::vector<std::string> evidence =
            finding != nullptr ? finding_lines(*finding) : std::vector<std::string>{};
        add_missing(evidence, evidence_lines(example));
        data["failures"].push_back({{"id", finding != nullptr ? finding->title : example.id},
                                    {"t_s", example.started_s.value_or(0)},
                                    {"verdict", name_of(example.verdict)},
                                    {"cases", group.cases},
                                    {"evidence", evidence}});
    }
    Json& cases = data["cases"];
    for (const Result& result : report.cases) {
        if (report.hunt && result.verdict == Verdict::pass) {
            // There are too many to show.
            continue;
        }
        cases.push_back(
            encode(PageCase{result, without_vars(result.probe, result.params),
                            result.seen.timing ? result.seen.timing->gb_per_s : std::nullopt}));
    }
    return data;
}

} // namespace

std::string report_html(const Report& report) {
    std::string data;
    for (const char letter : dump(page_data(report))) {
        // With no '<' in it, no text can end the script element.
        letter == '<' ? data.append("\\u003c") : data.append(1, letter);
    }
    return formatted(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{7}: {0}</title>
<style>
{1}</style>
<body><noscript>culimit: {0}. The rest of this page needs JavaScript.</noscript>
<script type="application/json" id="data">{2}</script>
<script>
{3}{4}{5}{6}</script>
</html>
)",
                     markup_escaped(verdict_line_of(report)), embedded_file("page.css").content,
                     data, embedded_file("elements.js").content, embedded_file("charts.js").content,
                     embedded_file("timeline.js").content, embedded_file("report.js").content,
                     markup_escaped(subject_of(report)));
}

} // namespace culimit
