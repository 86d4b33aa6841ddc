#include "runner/recorder.h"

#include "runner/hunt/workload/exposure.h"
#include "runner/record/findings_scenario.h"
#include "runner/record/infiniband.h"
#include "runner/record/kernel_log.h"
#include "runner/record/report_text.h"
#include "runner/record/saved_run.h"
#include "runner/stop.h"
#include "support/clock.h"
#include "support/log.h"
#include "support/rounding.h"

namespace culimit {
namespace {

// Does `work` if it is due, and keeps it to a small share of the run's time.
template <class Work>
void when_due(double& due_s, double least_interval_s, double rest_per_work, Work work) {
    const double start = running_seconds();
    if (start >= due_s) {
        work();
        const double end = running_seconds();
        due_s = end + std::max(least_interval_s, rest_per_work * (end - start));
    }
}

} // namespace

Recorder::Recorder(Report& report, const RunContext& context, Journal journal)
    : report_(report), context_(context), journal_(std::move(journal)),
      start_s_(running_seconds() - report.ending.wall_s),
      suspended_before_s_(suspended_seconds() - report.ending.suspended_s) {}

void Recorder::resume(const JournalContent& earlier) {
    Report stored = parts_beside_journal(context_.folder / kReportFile);
    double earlier_s =
        std::max(stored.hunt ? stored.ending.wall_s : 0, last_end_s(earlier.results));
    report_.telemetry = std::move(stored.telemetry);
    if (!report_.telemetry && !earlier.results.empty() &&
        context_.skip_rules.facts.kind == DeviceKind::cuda) {
        report_.telemetry = {.unavailable = {std::string(kEarlierReadings)}};
    }
    // A run on one GPU may rightly go on in a job or a container that has fewer.
    if (report_.telemetry && !report_.head.options.all_devices) {
        report_.telemetry->node.reset();
    }
    if (report_.telemetry && !report_.telemetry->points.empty()) {
        earlier_s = std::max(earlier_s, report_.telemetry->points.back().t_s);
    }
    if (stored.hunt) {
        report_.hunt = {std::move(stored.hunt->coverage)};
    }
    start_s_ -= earlier_s;
    journal_.cut_to(earlier.whole_bytes);
}

bool Recorder::carry_out(const std::function<void()>& work, Watcher watcher) {
    watcher_ = std::move(watcher);
    Ending ending;
    try {
        start_monitor();
        work();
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

void Recorder::start_monitor() {
    if (const DeviceFacts& facts = context_.skip_rules.facts; facts.kind == DeviceKind::cuda) {
        if (!report_.telemetry) {
            add_host_records(report_.telemetry.emplace(), facts, read_logged_xids(),
                             read_infiniband_ports());
        }
        monitor_.emplace(facts.uuid, *report_.telemetry, start_s_,
                         report_.head.options.max_temperature_c);
    }
}

void Recorder::end_monitor() {
    const std::optional<std::size_t> last = in_flight_ ? in_flight_ : last_run_;
    if (monitor_ && last && monitor_->blame_late_errors(report_.cases[*last])) {
        in_flight_.reset();
        journal_.finish(report_.cases[*last]);
    }
}

bool Recorder::save(const Ending& ending) {
    try {
        end_monitor();
        if (in_flight_) {
            journal_.abandon(report_.cases[*in_flight_].id);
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

Result Recorder::run(std::size_t position, bool faults_on_purpose,
                     const std::function<Result()>& work) {
    const std::string& id = report_.cases[position].id;
    journal_.start(id);
    in_flight_ = position;
    Result result = watch(id, faults_on_purpose, work);
    in_flight_.reset();
    return result;
}

Result Recorder::watch(const std::string& id, bool faults_on_purpose,
                       const std::function<Result()>& work) {
    const double started_s = elapsed_s();
    if (monitor_) {
        monitor_->case_started(id, faults_on_purpose);
    }
    Result result = work();
    result.started_s = rounded(started_s, 4);
    result.wall_ms = result.wall_ms.value_or(rounded((elapsed_s() - started_s) * 1000, 3));
    if (monitor_) {
        monitor_->case_done(result);
    }
    return result;
}

void Recorder::enter(std::size_t position, Result result) {
    const Result& entry = report_.cases[position] = std::move(result);
    last_run_ = entry.verdict != Verdict::skip ? position : last_run_;
    report_is_stale_ = true;
    journal_.finish(entry);
    if (!report_.hunt || entry.verdict != Verdict::pass) {
        log_line(formatted("{} {}: {}{}{}", name_of(entry.verdict), entry.id,
                           name_of(entry.seen.outcome), entry.seen.reason.empty() ? "" : ": ",
                           entry.seen.reason));
    }
}

void Recorder::enter(Finding finding, const std::string& filed) {
    journal_.note(finding, filed);
    report_.hunt.value().keep(std::move(finding));
    report_is_stale_ = true;
}

void Recorder::keep_up() {
    // A long case has telemetry to add.
    constexpr double kLongestUnreportedSeconds = 30;
    if (monitor_) {
        if (in_flight_) {
            monitor_->note_load(context_.supervisor.load_progress().heartbeats != 0);
        }
        monitor_->keep_up();
        if (in_flight_ && monitor_->has_uncorrected_error()) {
            context_.supervisor.end_load();
        }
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
    if (watcher_) {
        watcher_(monitor_ ? monitor_->now() : std::nullopt,
                 in_flight_ ? context_.supervisor.load_progress() : LoadProgress{});
    }
}

void Recorder::write_report(Ending ending) {
    report_.ending = std::move(ending);
    report_.ending.wall_s = reported_s_ = elapsed_s();
    report_.ending.suspended_s = suspended_seconds() - suspended_before_s_;
    if (!report_.hunt) {
        report_.known_faults = context_.skip_rules.known.review(report_);
    } else if (!report_.hunt->findings.empty()) {
        replace_file(context_.folder / kFindingsFile, findings_scenario(report_.hunt->findings));
        if (!report_.head.scenarios.empty()) {
            report_.hunt->coverage.exposures =
                exposures_of(*report_.hunt, report_.cases, context_.skip_rules.known);
        }
    }
    replace_file(context_.folder / kReportFile, report_text(report_));
    report_is_stale_ = false;
}

double Recorder::elapsed_s() const {
    return running_seconds() - start_s_;
}

} // namespace culimit
