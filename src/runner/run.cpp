#include "runner/run.h"

#include "runner/case_runner.h"
#include "runner/record/report_text.h"
#include "runner/record/saved_run.h"
#include "runner/stop.h"
#include "runner/verdict.h"
#include "support/clock.h"
#include "support/log.h"
#include "support/rounding.h"

#include <unordered_map>

namespace culimit {
namespace {

// Does `work` if it is due, and keeps it to a small share of the run's time.
template <class Work>
void when_due(double& due_s, double least_interval_s, double rest_per_work, Work work) {
    const double start = monotonic_seconds();
    if (start >= due_s) {
        work();
        const double end = monotonic_seconds();
        due_s = end + std::max(least_interval_s, rest_per_work * (end - start));
    }
}

} // namespace

Run::Run(Report& report, const RunContext& context, const std::vector<Case>& cases, fs::path folder,
         Journal journal)
    : report_(report), context_(context), cases_(cases), folder_(std::move(folder)),
      journal_(std::move(journal)), start_s_(monotonic_seconds() - report.ending.wall_s) {
    report_.cases.reserve(cases.size());
    for (const Case& pending : cases) {
        report_.cases.push_back(pending_result(pending));
    }
}

void Run::adopt(JournalContent earlier) {
    std::unordered_map<std::string_view, std::size_t> positions;
    for (const Case& known : cases_) {
        positions.emplace(known.id, positions.size());
    }
    const auto position_of = [&](const std::string& id) {
        const auto found = positions.find(id);
        if (found == positions.end()) {
            throw InputError(
                formatted("{}: cannot use the journal: its scenarios have no case '{}'",
                          (folder_ / kJournalFile).string(), id));
        }
        return found->second;
    };
    double earlier_s = 0;
    for (Result& result : earlier.results) {
        earlier_s =
            std::max(earlier_s, result.started_s.value_or(0) + result.wall_ms.value_or(0) / 1000);
        const std::size_t position = position_of(result.id);
        record(position, std::move(result));
    }
    report_.telemetry = stored_telemetry(folder_ / kReportFile);
    if (report_.telemetry && !report_.telemetry->points.empty()) {
        earlier_s = std::max(earlier_s, report_.telemetry->points.back().t_s);
    }
    start_s_ -= earlier_s;
    journal_.cut_to(earlier.whole_bytes);
    if (!earlier.in_flight.empty()) {
        const std::size_t position = position_of(earlier.in_flight);
        const Execution lost{
            .seen = {.reason = "the run died while this case was in flight; it may have been the "
                               "cause, so it is not tried again"},
            .harness_error = true};
        record(position, judge(cases_[position], lost));
        journal_.finish(report_.cases[position]);
    }
}

bool Run::carry_out(RunListener& listener, double deadline) {
    listener_ = &listener;
    Ending ending;
    try {
        start_monitor();
        run_cases(deadline);
    } catch (const Stop& stop) {
        ending = {stop.describe(), stop.signal, !stop.danger.empty()};
    } catch (const std::exception& error) {
        ending = {.stopped = error.what(), .could_not_test = true};
    }
    // The heat cannot wait for the report.
    context_.supervisor.interrupt();
    log_line(ending.stopped.empty() ? "complete" : "stopped: " + ending.stopped);
    for (Result& result : report_.cases) {
        if (result.skip == SkipCause::not_reached) {
            result.seen.reason = "the run did not reach it: " + ending.stopped;
        }
    }
    // First, since a stuck worker takes long to give up on, and whoever sent a signal may not wait.
    const bool saved = save(ending);
    journal_.sync();
    context_.supervisor.dismiss();
    return saved;
}

void Run::start_monitor() {
    if (const DeviceFacts& facts = context_.skip_rules.facts; facts.kind == DeviceKind::cuda) {
        Telemetry& record = report_.telemetry ? *report_.telemetry : report_.telemetry.emplace();
        monitor_.emplace(facts.uuid, record, start_s_, report_.head.options.max_temperature_c);
    }
}

void Run::end_monitor() {
    const std::optional<std::size_t> last = in_flight_ ? in_flight_ : last_run_;
    if (monitor_ && last && monitor_->blame_late_errors(report_.cases[*last])) {
        in_flight_.reset();
        journal_.finish(report_.cases[*last]);
    }
}

bool Run::save(const Ending& ending) {
    try {
        end_monitor();
        if (in_flight_) {
            journal_.abandon(cases_[*in_flight_].id);
        }
    } catch (const CannotTest&) {
        // The journal has dropped the case's start, which serves as well.
    }
    try {
        write_report(ending);
        return true;
    } catch (const CannotTest& error) {
        report_.ending.stopped = error.what();
        report_.ending.could_not_test = true;
        return false;
    }
}

void Run::run_cases(double deadline) {
    for (std::size_t position = 0; position < cases_.size(); ++position) {
        if (report_.cases[position].skip == SkipCause::not_reached) {
            keep_up();
            stop_if_asked(deadline);
            listener_->case_started(position);
            record(position, run_one(position));
            const Result& result = report_.cases[position];
            journal_.finish(result);
            log_line(formatted("{} {}: {}{}{}", name_of(result.verdict), result.id,
                               name_of(result.seen.outcome), result.seen.reason.empty() ? "" : ": ",
                               result.seen.reason));
        }
        listener_->case_done(position);
    }
}

Result Run::run_one(std::size_t position) {
    const Case& next = cases_[position];
    if (const auto ended = ended_sweeps_.find(next.spec.get()); ended != ended_sweeps_.end()) {
        return judge(next,
                     Execution::skipped({SkipCause::sweep_ended,
                                         formatted("its sweep was ended by {}", ended->second)}));
    }
    if (std::optional<Skip> skip = context_.supervisor.ensure_worker()) {
        return judge(next, Execution::skipped(std::move(*skip)));
    }
    journal_.start(next.id);
    in_flight_ = position;
    const double started_s = elapsed_s();
    if (monitor_) {
        monitor_->case_started(next.id, next.expects(Outcome::fault) ||
                                            context_.skip_rules.known.hazard(next) != nullptr);
    }
    Result result = run_case(next, context_);
    in_flight_.reset();
    result.started_s = rounded(started_s, 4);
    result.wall_ms = rounded((elapsed_s() - started_s) * 1000, 3);
    if (monitor_) {
        monitor_->case_done(result);
    }
    last_run_ = result.verdict != Verdict::skip ? position : last_run_;
    return result;
}

void Run::record(std::size_t position, Result result) {
    if (result.ends_sweep) {
        ended_sweeps_.emplace(
            cases_[position].spec.get(),
            formatted("{}, whose outcome was {}", result.id, name_of(result.seen.outcome)));
    }
    report_.cases[position] = std::move(result);
    report_is_stale_ = true;
}

void Run::keep_up() {
    // A long case has telemetry to add.
    constexpr double kLongestUnreportedSeconds = 30;
    if (monitor_) {
        monitor_->keep_up();
        report_is_stale_ |= elapsed_s() > reported_s_ + kLongestUnreportedSeconds;
    }
    when_due(next_sync_s_, 0.1, 20, [&] { journal_.sync(); });
    if (report_is_stale_) {
        // A long report is rewritten seldom, since the journal makes up what it lacks.
        when_due(next_report_s_, 0.25, 100, [&] {
            write_report(
                {.stopped =
                     "it is still going on, or it was killed; the journal may hold later results",
                 .final = false});
        });
    }
    if (listener_ != nullptr) {
        listener_->still_running(monitor_ ? monitor_->now() : std::nullopt,
                                 in_flight_ ? context_.supervisor.load_progress() : LoadProgress{});
    }
}

void Run::write_report(Ending ending) {
    report_.ending = std::move(ending);
    report_.ending.wall_s = reported_s_ = elapsed_s();
    report_.known_faults = context_.skip_rules.known.review(report_.cases);
    replace_file(folder_ / kReportFile, report_text(report_));
    report_is_stale_ = false;
}

double Run::elapsed_s() const {
    return monotonic_seconds() - start_s_;
}

} // namespace culimit
