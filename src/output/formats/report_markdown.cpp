#include "output/formats/hunt_text.h"
#include "output/formats/report_formats.h"
#include "output/terminal/caveats.h"
#include "output/terminal/health_text.h"
#include "output/terminal/load_text.h"
#include "output/terminal/result_text.h"

#include <map>

namespace culimit {
namespace {

constexpr std::size_t kMostRows = 30;
constexpr std::size_t kMostFailures = 25;

std::string how_often(const Result& result, Repeats more) {
    const u64 runs = result.runs.value_or(1) + more.runs;
    const u64 failed = result.failed_runs.value_or(result.runs ? 0 : 1) + more.failed;
    const std::string_view with = more.runs != 0 ? " of the case and its reproducer" : "";
    return runs == 1 ? "Run once."
           : failed == runs
               ? formatted("Always, in {}{}.", counted(runs, "run"), with)
               : formatted("{} in {}{}.", counted(failed, "time"),
                           more.runs != 0 ? counted(runs, "run") : with_commas(runs), with);
}

Table scenario_table(const Report& report) {
    Named<Summary> scenarios;
    for (const Result& result : report.cases) {
        if (scenarios.empty() || scenarios.back().first != result.scenario) {
            scenarios.emplace_back(result.scenario, Summary{});
        }
        scenarios.back().second.count(result.verdict);
    }
    Table table{{"Scenario", "Result"}};
    for (const auto& [name, counts] : scenarios) {
        table.rows.push_back({name, describe(counts)});
    }
    return table;
}

void add_limits_and_skips(Document& document, const Report& report) {
    Table limits{{"Case", "Limit"}};
    std::map<std::pair<std::string_view, SkipCause>, std::pair<u64, std::string_view>> skipped;
    for (const Result& result : report.cases) {
        if (result.limit) {
            limits.rows.push_back({result.id, joined(limit_lines(result), "; ")});
        }
        if (result.skip) {
            ++skipped.try_emplace({sweep_of(result.id), *result.skip}, 0, result.seen.reason)
                  .first->second.first;
        }
    }
    Table skips{{"Sweep", "Cases", "The first"}};
    for (const auto& [key, part] : skipped) {
        skips.rows.push_back(
            {std::string(key.first), with_commas(part.first), std::string(part.second)});
    }
    Table launches = limits_as_table(report);
    Table loads = load_table(report.cases);
    for (const auto& [title, table] :
         {std::pair("Launch limits", &launches), std::pair("Limits found", &limits),
          std::pair("Sustained load", &loads), std::pair("Skipped", &skips)}) {
        if (!table->rows.empty()) {
            document.add(Heading{title});
            document.add_table(*table, kMostRows);
        }
    }
}

void add_failure(Document& document, const Report& report, const FailureGroup& group) {
    const Result& result = *group.example;
    const Finding* const finding = finding_of(report, result);
    document.add(Heading{finding != nullptr ? finding->title : result.id, 3});
    Table facts{
        {"Verdict", formatted("{}{}", name_of(result.verdict),
                              result.known.empty() ? "" : ", as the known fault " + result.known)}};
    add_failure_facts(facts, report, group);
    document.add(std::move(facts));
    document.add(Verbatim{evidence_lines(result)});
}

} // namespace

std::string card_verdict_of(const Report& report) {
    if (report.exit_code() == kExitPassed || report.exit_code() >= kExitSignalBase) {
        return {};
    }
    const Assessment assessment = assess(report);
    const Summary counts = report.summary();
    const bool explains_exit =
        assessment.health == Health::bad ||
        (assessment.health == Health::untested && report.telemetry && !report.has_failed_case() &&
         counts.error == 0 && health_exit_code(report) != kExitPassed);
    return explains_exit ? formatted("The card is {}", name_of(assessment.health)) : "";
}

std::string verdict_line_of(const Report& report) {
    const std::string card = card_verdict_of(report);
    return card.empty() ? headline_of(report)
                        : formatted("{}; of its cases, {}", card, headline_of(report));
}

Table environment_table(const Report& report) {
    const RunHead& head = report.head;
    const Environment& environment = head.environment;
    Table table{{"Part", "Version"}};
    if (environment.device) {
        table.rows.push_back(
            {"Device",
             describe(*environment.device) +
                 (environment.device->kind == DeviceKind::host ? "; no GPU was tested" : "")});
    }
    if (report.telemetry && report.telemetry->board) {
        const Board& board = *report.telemetry->board;
        for (const auto& [part, text] :
             {std::pair("VBIOS", board.vbios), std::pair("Board part", board.part)}) {
            if (!text.empty()) {
                table.rows.push_back({part, text});
            }
        }
    }
    if (environment.driver) {
        table.rows.push_back({"Driver", describe(*environment.driver)});
    }
    if (environment.toolkit) {
        table.rows.push_back({"Compiler", describe(*environment.toolkit)});
        if (const std::string libraries = describe_libraries(*environment.toolkit);
            !libraries.empty()) {
            table.rows.push_back({"Libraries", libraries});
        }
    }
    const HostInfo& host = environment.host;
    table.rows.push_back(
        {"System", formatted("{}, {} {}, {}", host.os, host.kernel, host.architecture, host.libc)});
    table.rows.push_back(
        {"culimit", formatted("{}, seed {}, started {}", head.version, head.seed, head.started)});
    return table;
}

void add_failure_facts(Table& facts, const Report& report, const FailureGroup& group,
                       Repeats of_reproducer) {
    const Result& result = *group.example;
    const Finding* const finding = finding_of(report, result);
    facts.rows.push_back({"Expected", result.expect.empty()
                                          ? "Every call succeeds, and every element is right."
                                          : describe(result.expect)});
    facts.rows.push_back(
        {"Happened", formatted("{}{}{}", name_of(result.seen.outcome),
                               result.seen.error.empty() ? "" : " with ", result.seen.error)});
    if (result.seen.outcome != Outcome::ok) {
        const std::optional<Neighbour> near = right_neighbour(report, result);
        facts.rows.insert(
            facts.rows.end(), result.probe != kProgramProbe ? 1 : 0,
            {"Good and bad size",
             near ? formatted("Right at {0} = {1}, and wrong at {0} = {2}.", near->parameter,
                              with_commas(near->right_at), with_commas(near->wrong_at))
             : finding != nullptr && finding->nearest_ok
                 ? formatted("Right with {}.", neighbour_text(*finding))
                 : "No nearby size passed in this run; culimit bisect looks for one."});
        facts.rows.push_back(
            {"How often", how_often(result, of_reproducer) +
                              (group.cases > 1 ? formatted(" {} went wrong in this way.",
                                                           counted(group.cases, "case"))
                                               : "")});
    }
}

Document runs_document(const std::vector<std::string>& labels, const ReportReader& read) {
    Table runs{{"Run", "Node", "GPU's health", "Result"}};
    Document failures;
    u64 failed = 0;
    std::size_t shown = 0;
    for (std::size_t at = 0; at < labels.size(); ++at) {
        const Report report = read(at);
        const bool passed = report.exit_code() == kExitPassed;
        // Those that did not pass come first, since a long table is cut short.
        runs.rows.insert(passed ? runs.rows.end() : runs.rows.begin() + static_cast<i64>(failed++),
                         {labels[at], report.head.environment.host.name,
                          verdict_text(assess(report)), headline_of(report)});
        const std::vector<FailureGroup> groups = failure_groups(report);
        if (!groups.empty() && shown < kMostFailures) {
            failures.add(Heading{labels[at]});
        }
        for (const FailureGroup& group : groups) {
            if (shown++ < kMostFailures) {
                add_failure(failures, report, group);
            }
        }
    }
    Document document{formatted("culimit: {} of {} passed", with_commas(labels.size() - failed),
                                counted(labels.size(), "run"))};
    document.add_table(std::move(runs), 4 * kMostRows);
    document.blocks.insert(document.blocks.end(), failures.blocks.begin(), failures.blocks.end());
    if (shown > kMostFailures) {
        document.add(Paragraph{formatted("And {} more, which the runs' own reports have.",
                                         with_commas(shown - kMostFailures))});
    }
    return document;
}

std::string report_markdown(const Report& report) {
    Document document{"culimit: " + verdict_line_of(report)};
    if (!report.ending.stopped.empty()) {
        document.add(Paragraph{"The run is incomplete: " + report.ending.stopped});
    }
    for (const std::string& remark : caveats_of(report)) {
        document.add(Paragraph{remark});
    }
    document.add(environment_table(report));
    if (const Assessment assessment = assess(report); report.telemetry) {
        document.add(Heading{formatted("The GPU's health: {}", verdict_text(assessment))});
        document.add(Verbatim{health_lines(assessment)});
        document.add(Heading{"Results"});
    }
    if (report.hunt) {
        for (auto& [heading, table] : hunt_tables(*report.hunt)) {
            document.add(Heading{heading});
            document.add_table(std::move(table), 2 * kMostRows);
        }
    } else {
        document.add_table(scenario_table(report), kMostRows);
    }
    const std::vector<FailureGroup> groups = failure_groups(report);
    if (!groups.empty()) {
        document.add(Heading{formatted("{}", counted(groups.size(), "distinct failure"))});
    }
    for (std::size_t at = 0; at < std::min(groups.size(), kMostFailures); ++at) {
        add_failure(document, report, groups[at]);
    }
    if (groups.size() > kMostFailures) {
        document.add(Paragraph{formatted("And {} more, which the JSON has.",
                                         with_commas(groups.size() - kMostFailures))});
    }
    if (!report.hunt) {
        add_limits_and_skips(document, report);
    }
    if (std::vector<std::string> lines = telemetry_lines(report.telemetry); !lines.empty()) {
        document.add(Heading{"Telemetry"});
        document.add(Verbatim{std::move(lines)});
    }
    return as_markdown(document);
}

} // namespace culimit
