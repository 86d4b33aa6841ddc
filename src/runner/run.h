// One run: its cases in turn, with a journal and a report that are kept up to date.
#pragma once

#include "model/result/report.h"
#include "runner/attempts.h"
#include "runner/monitor.h"
#include "runner/record/journal.h"
#include "scenario/case.h"

#include <map>

namespace culimit {

class RunListener {
public:
    RunListener() = default;
    RunListener(const RunListener&) = delete;
    RunListener& operator=(const RunListener&) = delete;
    virtual ~RunListener() = default;

    // Each is a position among the report's cases. Those that an earlier run did are never started.
    virtual void case_started(std::size_t position) = 0;
    virtual void case_done(std::size_t position) = 0;
    virtual void still_running(const std::optional<Point>& card, const LoadProgress& load) = 0;
};

class Run {
public:
    // `report` has the head; it gets an entry for each of the cases.
    Run(Report& report, const RunContext& context, const std::vector<Case>& cases, fs::path folder,
        Journal journal);

    // Takes over what an earlier run of the same cases recorded.
    void adopt(JournalContent earlier);

    // Ends with the report written, whatever stops it, or returns false where the disk refuses it.
    // `deadline` is that of the budget.
    bool carry_out(RunListener& listener, double deadline);

    // To be called while waiting for a worker.
    void keep_up();

private:
    void start_monitor();
    void end_monitor();
    void run_cases(double deadline);
    Result run_one(std::size_t position);
    void record(std::size_t position, Result result);
    bool save(const Ending& ending);
    void write_report(Ending ending);
    double elapsed_s() const;

    Report& report_;
    const RunContext& context_;
    const std::vector<Case>& cases_;
    fs::path folder_;
    Journal journal_;
    RunListener* listener_ = nullptr;
    std::optional<Monitor> monitor_;
    std::optional<std::size_t> in_flight_;
    std::optional<std::size_t> last_run_;
    // The case that ended each sweep.
    std::map<const CaseSpec*, std::string> ended_sweeps_;
    double start_s_;
    double next_sync_s_ = 0;
    double next_report_s_ = 0;
    double reported_s_ = 0;
    bool report_is_stale_ = true;
};

} // namespace culimit
