// Keeps the journal, the telemetry and the report of a run or a hunt up to date.
#pragma once

#include "model/result/report.h"
#include "runner/attempts.h"
#include "runner/monitor.h"
#include "runner/record/journal.h"

namespace culimit {

class Recorder {
public:
    using Watcher = std::function<void(const std::optional<Point>& card, const LoadProgress& load)>;

    // `report` has the head.
    Recorder(Report& report, const RunContext& context, Journal journal);

    // Goes on from where an earlier run ended. Its results are the caller's to enter.
    void resume(const JournalContent& earlier);

    // Ends with the report written, whatever stops `work`, or returns false where the disk refuses
    // it. `watcher` is called several times a second.
    bool carry_out(const std::function<void()>& work, Watcher watcher);
    // To be called while waiting for a worker, and between cases.
    void keep_up();

    // Runs the case at that position among the report's, and gives its result with its times.
    Result run(std::size_t position, bool faults_on_purpose, const std::function<Result()>& work);
    // The same for an attempt that has no place in the report or the journal.
    Result watch(const std::string& id, bool faults_on_purpose,
                 const std::function<Result()>& work);
    void enter(std::size_t position, Result result);
    // `filed` is the id of the failing case that it accounts for.
    void enter(Finding finding, const std::string& filed);

    Report& report() const { return report_; }
    const RunContext& context() const { return context_; }
    double elapsed_s() const;

private:
    void start_monitor();
    void end_monitor();
    bool save(const Ending& ending);
    void write_report(Ending ending);

    Report& report_;
    const RunContext& context_;
    Journal journal_;
    Watcher watcher_;
    std::optional<Monitor> monitor_;
    std::optional<std::size_t> in_flight_;
    std::optional<std::size_t> last_run_;
    double start_s_;
    double suspended_before_s_;
    double next_sync_s_ = 0;
    double next_report_s_ = 0;
    double reported_s_ = 0;
    bool report_is_stale_ = true;
};

} // namespace culimit
