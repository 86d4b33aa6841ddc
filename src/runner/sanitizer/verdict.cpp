#include "runner/sanitizer/verdict.h"

#include "runner/sanitizer/log.h"
#include "runner/sanitizer/program.h"

namespace culimit {
namespace {

// Empty where it saw the whole case through.
std::string why_unchecked(const SanitizerReport& report, const SanitizerRun& run) {
    if (!report.problems.empty()) {
        return formatted("it said \"{}\"", report.problems.front());
    }
    if (run.execution.seen.outcome != Outcome::ok) {
        return run.execution.seen.reason;
    }
    return !report.errors ? "it wrote no summary"
           : report.errors != 0U && report.false_positives.empty()
               ? "it counted errors and printed none"
               : "";
}

} // namespace

bool suits_sanitizer(const Execution& first, SanitizerTool tool) {
    const Outcome outcome = first.seen.outcome;
    return !first.skip && !first.harness_error &&
           (outcome == Outcome::ok || outcome == Outcome::wrong_result ||
            outcome == Outcome::out_of_bounds ||
            (outcome == Outcome::fault && tool == SanitizerTool::memcheck));
}

void add_sanitizer_run(Execution& first, SanitizerTool tool, const SanitizerRun& run,
                       bool calls_cublas) {
    Observation& seen = first.seen;
    const bool was_ok = seen.outcome == Outcome::ok;
    // Beside a wrong result, such a read may well be real.
    SanitizerReport& report =
        seen.sanitizer.emplace(read_sanitizer_log(tool, run.log, calls_cublas && was_ok));
    const std::string cause = why_unchecked(report, run);
    // A record that its own summary does not count is no finding, but a remark.
    if (report.errors == 0U) {
        report.findings.clear();
        report.false_positives.clear();
    }
    report.checked = !report.findings.empty() || cause.empty();
    // Its sweep then ends, as after a fault of its own.
    first.hurt_device |= run.timed_out;
    if (!report.checked) {
        seen.reason += formatted("{}{} did not check the case: {}", seen.reason.empty() ? "" : ". ",
                                 kSanitizer, cause);
        first.harness_error = was_ok;
        seen.outcome = was_ok ? Outcome::not_run : seen.outcome;
    } else if (was_ok && !report.findings.empty()) {
        const SanitizerFinding& finding = report.findings.front();
        report.alone = true;
        seen.outcome = tool == SanitizerTool::memcheck ? Outcome::out_of_bounds : Outcome::hazard;
        seen.reason = formatted("its own checks passed, but {} found: {}{}", name_of(tool),
                                finding.what, finding.place());
    } else if (!report.false_positives.empty()) {
        seen.reason = "its own checks passed, and memcheck reported only 16-byte reads inside "
                      "cuBLAS, which NVIDIA documents as false positives (release notes, 6196059); "
                      "memcheck may not have seen the rest of that kernel";
    }
    if (seen.outcome != Outcome::ok) {
        seen.timing.reset();
    }
}

} // namespace culimit
