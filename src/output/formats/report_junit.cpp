#include "model/health/health.h"
#include "output/formats/junit.h"
#include "output/formats/report_formats.h"
#include "output/terminal/caveats.h"
#include "output/terminal/result_text.h"

namespace culimit {
namespace {

// JUnit has no known faults. They are skipped, as expected failures are, unless the run was strict.
JunitState junit_state_of(const Result& result, const RunOptions& options, bool is_required) {
    using enum JunitState;
    if (result.verdict == Verdict::known) {
        return options.strict ? failure : skipped;
    }
    return result.verdict == Verdict::pass                   ? passed
           : result.verdict == Verdict::fail                 ? failure
           : result.verdict == Verdict::error || is_required ? error
                                                             : skipped;
}

// `prefix` tells its suites from those of other runs.
void add_suites(JunitFile& file, const Report& report, const std::string& prefix) {
    Named<std::vector<JunitCase>> suites;
    bool has_problem = false;
    const auto add = [&](const Result& result, JunitState state) {
        if (suites.empty() || suites.back().first != result.scenario) {
            suites.emplace_back(result.scenario, std::vector<JunitCase>{});
        }
        const bool has_evidence =
            state != JunitState::passed && result.verdict != Verdict::skip && !result.probe.empty();
        suites.back().second.push_back(
            {result.id, state, result.seen.reason, std::string(name_of(result.seen.outcome)),
             has_evidence ? evidence_lines(result) : std::vector<std::string>{},
             result.wall_ms.value_or(0) / 1000});
        has_problem |= state == JunitState::failure || state == JunitState::error;
    };
    const std::vector<const Result*> required = report.missing_required();
    for (const Result& result : report.cases) {
        add(result, junit_state_of(result, report.head.options,
                                   std::binary_search(required.begin(), required.end(), &result)));
    }
    const Assessment assessment = assess(report);
    if (assessment.health == Health::bad) {
        add({.id = "health",
             .scenario = "culimit",
             .seen = {.reason = "the GPU is bad: " + joined(assessment.reasons, "; ")}},
            JunitState::failure);
    }
    // A run that could not test must not look green.
    if (report.exit_code() != kExitPassed && !has_problem) {
        add({.id = "run",
             .scenario = "culimit",
             .seen = {.reason = !report.ending.stopped.empty() ? report.ending.stopped
                                : health_exit_code(report) != kExitPassed
                                    ? joined(assessment.reasons, "; ")
                                    : "no case ran"}},
            JunitState::error);
    }
    std::vector<Row> properties = environment_table(report).rows;
    for (const std::string& caveat : caveats_of(report)) {
        properties.push_back({"Note", caveat});
    }
    for (const auto& [name, cases] : suites) {
        file.add_suite(prefix + name, properties, cases);
    }
}

} // namespace

std::string report_junit(const Report& report) {
    JunitFile file;
    add_suites(file, report, "");
    return file.text();
}

std::string runs_junit(const std::vector<std::string>& labels, const ReportReader& read) {
    JunitFile file;
    for (std::size_t at = 0; at < labels.size(); ++at) {
        add_suites(file, read(at), labels[at] + "/");
    }
    return file.text();
}

} // namespace culimit
