#include "output/terminal/run_display.h"

#include "model/plan/duration.h"
#include "output/formats/report_formats.h"
#include "output/terminal/caveats.h"
#include "output/terminal/health_text.h"
#include "output/terminal/load_text.h"
#include "output/terminal/result_text.h"
#include "output/terminal/sections.h"
#include "output/terminal/skip_text.h"
#include "support/clock.h"

namespace culimit {
namespace {

// Of one sweep; the report has them all.
constexpr u64 kMostFailuresShown = 10;
// Where there is no status line, a load says how it goes in lines of its own.
constexpr double kFirstLiveLineSeconds = 5;
constexpr double kLiveLineSeconds = 60;

std::vector<double> estimates(const Report& report, const std::vector<Case>& cases,
                              const SkipRules& skip_rules) {
    // About as many of its tries are near the limit and succeed.
    constexpr double kTriesOfSearch = 8;
    const DeviceFacts& facts = skip_rules.facts;
    std::vector<double> seconds(cases.size());
    for (std::size_t at = 0; at < cases.size(); ++at) {
        const Case& one = cases[at];
        if (report.cases[at].skip == SkipCause::not_reached && !skip_rules.obstacle(one)) {
            const Job job = one.search ? case_at(one, one.search->to, facts).job : one.job;
            seconds[at] = estimate_seconds(make_plan(job, facts), facts) *
                          (one.search ? kTriesOfSearch : 1) *
                          static_cast<double>(report.head.options.repeat);
        }
    }
    return seconds;
}

std::pair<Style, std::string_view> label_of(const Summary& counts) {
    if (counts.fail + counts.error != 0) {
        return {Style::bad, counts.fail != 0 ? "FAIL " : "ERROR"};
    }
    if (counts.known != 0 || counts.pass == 0) {
        return {Style::notice, counts.known != 0 ? "KNOWN" : "SKIP "};
    }
    return {Style::good, "PASS "};
}

std::vector<std::string> caught_lines(const Report& report, const std::vector<Case>& cases) {
    std::vector<std::string> lines;
    for (std::size_t at = 0; at < cases.size(); ++at) {
        const Result& result = report.cases[at];
        // The table of launch limits has those refusals.
        const bool is_tabled = result.probe == "launch_limit" && !result.inject;
        if (result.verdict == Verdict::pass && result.seen.outcome != Outcome::ok &&
            cases[at].swept.empty() && !result.limit && !is_tabled) {
            lines.insert(lines.end(), {result.id, "  " + evidence_lines(result).front()});
            for (const std::string& line : cause_lines(result)) {
                lines.push_back("  " + line);
            }
        }
    }
    return lines;
}

std::vector<std::string> found_limit_lines(const Report& report) {
    std::vector<std::string> lines;
    for (const Result& result : report.cases) {
        if (result.limit && result.probe != "launch_limit") {
            lines.push_back(result.id);
            for (const std::string& line : limit_lines(result)) {
                lines.push_back("  " + line);
            }
        }
    }
    return lines;
}

// A toolkit has dozens of miscompiles, so after the first few they are only named.
std::vector<std::string> brief_known_fault_lines(std::vector<KnownFaultCount> faults,
                                                 bool reproduced) {
    constexpr std::size_t kMostInFull = 8;
    constexpr std::size_t kNamesOfLine = 3;
    std::erase_if(faults,
                  [&](const KnownFaultCount& one) { return (one.reproduced != 0) != reproduced; });
    const std::size_t in_full = std::min(faults.size(), kMostInFull);
    std::vector<std::string> lines =
        known_fault_lines({faults.begin(), faults.begin() + static_cast<i64>(in_full)}, reproduced);
    for (std::size_t at = in_full; at < faults.size(); at += kNamesOfLine) {
        const auto some = std::span(faults).subspan(at, std::min(kNamesOfLine, faults.size() - at));
        lines.push_back(joined(names_of_each(some), ", "));
    }
    return lines;
}

// The note of a bug that failed a case stands with that failure.
std::vector<KnownFaultCount> without_shown_notes(const Report& report) {
    std::vector<KnownFaultCount> faults = report.known_faults;
    for (KnownFaultCount& fault : faults) {
        if (std::ranges::any_of(report.cases, [&](const Result& result) {
                return result.verdict == Verdict::fail && result.known == fault.name;
            })) {
            fault.note.clear();
        }
    }
    return faults;
}

} // namespace

RunDisplay::RunDisplay(Console& console, const Report& report, const std::vector<Case>& cases,
                       const SkipRules& skip_rules)
    : console_(console), report_(report), cases_(cases),
      progress_(console.is_interactive() ? estimates(report, cases, skip_rules)
                                         : std::vector<double>{}),
      start_s_(running_seconds()) {
    for (const Result& result : report.cases) {
        name_width_ = std::max(name_width_, result.scenario.size());
    }
    show_stack(console_, report.head);
}

void RunDisplay::case_started(std::size_t position) {
    running_ = position;
    case_start_s_ = running_seconds();
    next_line_s_ = case_start_s_ + kFirstLiveLineSeconds;
    still_running(std::nullopt, {});
}

void RunDisplay::case_done(std::size_t position) {
    if (const Result& result = report_.cases[position];
        result.seen.load && result.verdict == Verdict::fail) {
        errors_ += result.seen.mismatches.value_or(0);
    }
    if (position + 1 == cases_.size() ||
        report_.cases[position + 1].scenario != report_.cases[position].scenario) {
        show_scenario();
    }
}

void RunDisplay::still_running(const std::optional<Point>& card, const LoadProgress& load) {
    constexpr double kDrawIntervalSeconds = 0.1;
    const double now = running_seconds();
    const std::string& id = cases_[running_].id;
    if (console_.is_interactive() && now >= next_draw_s_) {
        next_draw_s_ = now + kDrawIntervalSeconds;
        const bool is_load = load.heartbeats != 0;
        const std::string progress =
            progress_.describe(running_, now - start_s_, is_load ? now - case_start_s_ : 0);
        // A load's figures take the place of the bar, so that a narrow terminal shows them.
        console_.status(is_load ? formatted("{}  {}  {}", live_text(card, load, errors_),
                                            progress.substr(progress.find(' ') + 1), id)
                                : formatted("{}  {}", progress, id));
    } else if (!console_.is_interactive() && load.heartbeats != 0 && now >= next_line_s_) {
        next_line_s_ = now + kLiveLineSeconds;
        console_.line(formatted("      {} at {}: {}", id, human_seconds(std::round(now - start_s_)),
                                live_text(card, load, errors_)));
    }
}

void RunDisplay::show_scenario() {
    const std::size_t first = shown_;
    const std::string& name = report_.cases[first].scenario;
    Summary counts;
    double wall_ms = 0;
    double best_rate = 0;
    for (; shown_ < cases_.size() && report_.cases[shown_].scenario == name; ++shown_) {
        const Result& result = report_.cases[shown_];
        counts.count(result.verdict);
        wall_ms += result.wall_ms.value_or(0);
        if (const std::optional<Timing>& timing = result.seen.timing;
            timing && timing->share_of_peak) {
            best_rate = std::max(best_rate, timing->gb_per_s.value_or(0));
        }
    }
    const auto [style, label] = label_of(counts);
    console_.line(
        style, label,
        formatted(" {:{}}  {}{}{}", name, name_width_, describe(counts),
                  counts.skip < shown_ - first ? " in " + human_seconds(wall_ms / 1000) : "",
                  best_rate > 0
                      ? formatted(", up to {} GB/s", with_commas(static_cast<i64>(best_rate)))
                      : ""));
    show_failures(first, shown_);
    next_draw_s_ = 0;
}

void RunDisplay::show_failures(std::size_t first, std::size_t end) {
    u64 in_sweep = 0;
    for (std::size_t at = first; at < end; ++at) {
        const Result& result = report_.cases[at];
        if ((result.verdict == Verdict::fail || result.verdict == Verdict::error) &&
            ++in_sweep <= kMostFailuresShown) {
            console_.line(Style::bad, formatted("  {}", name_of(result.verdict)), " " + result.id);
            for (const std::string& line : evidence_lines(result)) {
                console_.line("    " + line);
            }
        }
        if (at + 1 == end || cases_[at + 1].spec != cases_[at].spec) {
            if (in_sweep > kMostFailuresShown) {
                console_.line(formatted("  and {} more of {}, which the report lists",
                                        with_commas(in_sweep - kMostFailuresShown),
                                        cases_[at].spec->group));
            }
            in_sweep = 0;
        }
    }
}

void RunDisplay::conclude(const fs::path& folder) {
    while (shown_ < cases_.size()) {
        show_scenario();
    }
    show_section(console_, "Caught as expected", caught_lines(report_, cases_));
    show_section(console_, "Known faults that reproduced",
                 brief_known_fault_lines(without_shown_notes(report_), true));
    show_section(console_, "Known faults that did not reproduce",
                 brief_known_fault_lines(report_.known_faults, false));
    show_table(console_, "Launch limits", limits_as_table(report_));
    show_section(console_, "Limits found", found_limit_lines(report_));
    show_table(console_, "Sustained load", load_table(report_.cases));
    show_section(console_, "Telemetry", telemetry_lines(report_.telemetry));
    show_section(console_, "Skipped", skip_lines(cases_, report_.cases));
    console_.line();
    const Summary counts = report_.summary();
    const Style style = report_.exit_code() != kExitPassed ? Style::bad
                        : counts.is_mostly_skipped()       ? Style::notice
                                                           : Style::good;
    console_.line(style, describe_results(report_), " in " + human_seconds(report_.ending.wall_s));
    if (!report_.ending.stopped.empty()) {
        console_.line(Style::notice, "Incomplete",
                      formatted(": {}. To finish: culimit run --resume {}", report_.ending.stopped,
                                shell_quoted(folder.string())));
    } else if (counts.skip == cases_.size()) {
        console_.line(Style::notice, "Nothing was tested", ": every case was skipped.");
    }
    if (const std::vector<const Result*> missing = report_.missing_required(); !missing.empty()) {
        console_.line(
            Style::bad, "Required, but skipped",
            formatted(": {}, such as {}", counted(missing.size(), "case"), missing.front()->id));
    }
    for (const std::string& remark : caveats_of(report_)) {
        console_.line(Style::notice, remark);
    }
    if (report_.head.environment.device.value().kind == DeviceKind::host) {
        console_.line(Style::notice, "No GPU was tested", ": the kernels ran on the CPU.");
    }
    show_health(console_, report_);
}

} // namespace culimit
