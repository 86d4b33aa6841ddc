#include "model/health/health.h"
#include "output/formats/report_formats.h"
#include "output/terminal/caveats.h"
#include "output/terminal/result_text.h"

namespace culimit {
namespace {

// JUnit has no known faults. They are skipped, as expected failures are, unless the run was strict.
std::string_view tag_of(const Result& result, const RunOptions& options, bool is_required) {
    if (result.verdict == Verdict::known) {
        return options.strict ? "failure" : "skipped";
    }
    return result.verdict == Verdict::pass                   ? ""
           : result.verdict == Verdict::fail                 ? "failure"
           : result.verdict == Verdict::error || is_required ? "error"
                                                             : "skipped";
}

struct Suite {
    std::string body;
    u64 tests = 0;
    u64 failures = 0;
    u64 errors = 0;
    u64 skipped = 0;
    double seconds = 0;

    void count(std::string_view tag, double case_s) {
        ++tests;
        failures += tag == "failure" ? 1 : 0;
        errors += tag == "error" ? 1 : 0;
        skipped += tag == "skipped" ? 1 : 0;
        seconds += case_s;
    }

    std::string attributes(std::string_view name) const {
        return formatted(
            R"(name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")",
            markup_escaped(name), tests, failures, errors, skipped, seconds);
    }
};

std::string test_case(const Result& result, const std::string& prefix, std::string_view tag) {
    const std::string start =
        formatted(R"(    <testcase classname="{}" name="{}" time="{:.3f}")",
                  markup_escaped(prefix + result.scenario), markup_escaped(result.id),
                  result.wall_ms.value_or(0) / 1000);
    if (tag.empty()) {
        return start + "/>\n";
    }
    std::string evidence;
    for (const std::string& line : result.verdict != Verdict::skip && !result.probe.empty()
                                       ? evidence_lines(result)
                                       : std::vector<std::string>{}) {
        evidence += markup_escaped(line) + '\n';
    }
    return formatted(
        "{0}><{1} message=\"{2}\"{3}>{4}</{1}></testcase>\n", start, tag,
        markup_escaped(result.seen.reason),
        tag == "skipped" ? "" : formatted(" type=\"{}\"", name_of(result.seen.outcome)), evidence);
}

// `prefix` tells its suites from those of other runs.
std::string suites_of(const Report& report, const std::string& prefix, Suite& total) {
    std::string properties;
    for (const Row& row : environment_table(report).rows) {
        properties += formatted("      <property name=\"{}\" value=\"{}\"/>\n",
                                markup_escaped(row[0]), markup_escaped(row[1]));
    }
    for (const std::string& caveat : caveats_of(report)) {
        properties +=
            formatted("      <property name=\"Note\" value=\"{}\"/>\n", markup_escaped(caveat));
    }
    Named<Suite> suites;
    const u64 earlier_problems = total.failures + total.errors;
    const auto add = [&](const Result& result, std::string_view tag) {
        if (suites.empty() || suites.back().first != result.scenario) {
            suites.emplace_back(result.scenario, Suite{});
        }
        suites.back().second.body += test_case(result, prefix, tag);
        for (Suite* const suite : {&suites.back().second, &total}) {
            suite->count(tag, result.wall_ms.value_or(0) / 1000);
        }
    };
    const std::vector<const Result*> required = report.missing_required();
    for (const Result& result : report.cases) {
        add(result, tag_of(result, report.head.options,
                           std::binary_search(required.begin(), required.end(), &result)));
    }
    const Assessment assessment = assess(report);
    if (assessment.health == Health::bad) {
        add({.id = "health",
             .scenario = "culimit",
             .seen = {.reason = "the GPU is bad: " + joined(assessment.reasons, "; ")}},
            "failure");
    }
    // A run that could not test must not look green.
    if (report.exit_code() != kExitPassed && total.failures + total.errors == earlier_problems) {
        add({.id = "run",
             .scenario = "culimit",
             .seen = {.reason = !report.ending.stopped.empty() ? report.ending.stopped
                                : health_exit_code(report) != kExitPassed
                                    ? joined(assessment.reasons, "; ")
                                    : "no case ran"}},
            "error");
    }
    std::string text;
    for (const auto& [name, suite] : suites) {
        text +=
            formatted("  <testsuite {}>\n    <properties>\n{}    </properties>\n{}  </testsuite>\n",
                      suite.attributes(prefix + name), properties, suite.body);
    }
    return text;
}

std::string whole_file(const Suite& total, const std::string& suites) {
    return formatted(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n{}</testsuites>\n",
        total.attributes("culimit"), suites);
}

} // namespace

std::string report_junit(const Report& report) {
    Suite total;
    const std::string suites = suites_of(report, "", total);
    return whole_file(total, suites);
}

std::string runs_junit(const std::vector<std::string>& labels, const ReportReader& read) {
    Suite total;
    std::string suites;
    for (std::size_t at = 0; at < labels.size(); ++at) {
        suites += suites_of(read(at), labels[at] + "/", total);
    }
    return whole_file(total, suites);
}

} // namespace culimit
