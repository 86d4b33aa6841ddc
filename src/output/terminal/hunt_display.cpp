#include "output/terminal/hunt_display.h"

#include "model/compiler/steps.h"
#include "output/formats/exposure_text.h"
#include "output/formats/hunt_text.h"
#include "output/formats/operator_text.h"
#include "output/terminal/health_text.h"
#include "output/terminal/sections.h"

#include <cmath>

namespace culimit {
namespace {

std::vector<std::string> new_finding_lines(const HuntRecord& hunt) {
    std::vector<std::string> lines;
    for (std::size_t at = 0; at < hunt.findings.size(); ++at) {
        if (const Finding& finding = hunt.findings[at]; finding.known.empty()) {
            lines.push_back(formatted("{}. {}", at + 1, finding.title));
            for (const std::string& line : finding_lines(finding)) {
                lines.push_back("     " + line);
            }
        }
    }
    return lines;
}

std::vector<std::string> known_bug_lines(const HuntRecord& hunt, const KnownFaults& known) {
    Named<std::vector<const Finding*>> by_bug;
    for (const Finding& finding : hunt.findings) {
        if (!finding.known.empty()) {
            entry_named(by_bug, known.bug_of(finding.known)).push_back(&finding);
        }
    }
    std::vector<std::string> lines;
    for (const auto& [bug, findings] : by_bug) {
        const bool is_dense = std::ranges::any_of(
            findings, [](const Finding* one) { return one->dense == DenseTwin::shows_it; });
        const std::optional<u64> bytes = findings.front()->bytes;
        lines.push_back(formatted("{} ({}{}{}): {}", bug, counted(findings.size(), "finding"),
                                  bytes > 0U ? ", " + human_bytes(*bytes) : "",
                                  is_dense ? ", dense too" : "", findings.front()->title));
    }
    return lines;
}

std::vector<std::string> gap_lines(const Report& report) {
    const Coverage& coverage = report.hunt.value().coverage;
    Named<std::vector<std::string>> by_reason;
    for (const auto& [name, routine] : coverage.routines) {
        if (routine.cases == 0) {
            entry_named(by_reason, routine.ended.empty() ? "the hunt ended first" : routine.ended)
                .push_back(name);
        }
    }
    std::vector<std::string> lines = operator_gap_lines(report);
    for (const auto& [reason, names] : by_reason) {
        lines.push_back(formatted(
            "{}{}: {}", names.front(),
            names.size() > 1 ? formatted(" and {}", counted(names.size() - 1, "other routine"))
                             : "",
            reason));
    }
    u64 left_out = 0;
    u64 unusable = 0;
    for (const LeftOut& calls : coverage.left_out) {
        if (calls.routine == kProgramsProbe) {
            unusable += calls.calls;
        } else {
            left_out += calls.calls;
        }
    }
    for (const auto& [count, noun, why] :
         {std::tuple(left_out, "call", "left out"),
          {unusable, "operation", "of the compiler left out"},
          {report.summary().error, "case",
           coverage.operators ? "with an error" : "in which culimit went wrong"}}) {
        if (count != 0) {
            lines.push_back(
                formatted("{} {}; the HTML report says why", counted(count, noun), why));
        }
    }
    return lines;
}

} // namespace

HuntDisplay::HuntDisplay(Console& console, const Report& report)
    : console_(console), report_(report) {
    show_stack(console_, report.head);
}

void HuntDisplay::still_running(double elapsed_s, double until_s) {
    // Where there is no status line, it says how it goes in lines of its own.
    const double interval_s = console_.is_interactive() ? 0.1 : std::max(10.0, elapsed_s / 4);
    const bool is_first = next_draw_s_ == 0;
    if (elapsed_s < next_draw_s_) {
        return;
    }
    next_draw_s_ = elapsed_s + interval_s;
    const std::string text =
        formatted("{} of {}: {}", human_seconds(std::max(1.0, std::round(elapsed_s))),
                  human_seconds(std::round(until_s)), describe(report_.hunt.value()));
    if (console_.is_interactive()) {
        console_.status(text);
    } else if (!is_first) {
        console_.line("      " + text);
    }
}

void HuntDisplay::found(const Finding& finding) {
    if (finding.known.empty()) {
        console_.line(Style::bad, "FOUND", " " + finding.title);
    }
}

void HuntDisplay::conclude(const fs::path& folder, const KnownFaults& known) {
    const HuntRecord& hunt = report_.hunt.value();
    show_section(console_, "New findings", new_finding_lines(hunt));
    report_.head.scenarios.empty()
        ? show_section(console_, "Known bugs", known_bug_lines(hunt, known))
        : show_section(console_, kExposureHeading, exposure_lines(hunt));
    show_section(console_, "Limits", operator_limit_lines(report_));
    show_section(console_, "Not tested", gap_lines(report_));
    console_.line();
    console_.line(report_.exit_code() == kExitPassed ? Style::good : Style::bad, describe(hunt),
                  " in " + human_seconds(report_.ending.wall_s));
    if (!report_.ending.stopped.empty()) {
        console_.line(Style::notice, "Incomplete",
                      formatted(": {}. To go on: culimit hunt --resume {}", report_.ending.stopped,
                                shell_quoted(folder.string())));
    } else if (hunt.coverage.cases == 0) {
        console_.line(Style::notice, "Nothing was tested", ": no case could be run.");
    }
    if (!hunt.findings.empty()) {
        console_.line(formatted("To replay the findings: culimit run {}",
                                shell_quoted((folder / kFindingsFile).string())));
    }
    show_health(console_, report_);
}

} // namespace culimit
