// One run: its cases in turn.
#pragma once

#include "runner/link_turns.h"
#include "runner/record/loaded_files.h"
#include "runner/recorder.h"
#include "runner/stop.h"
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
    // The recorder's report gets an entry for each of the cases. `turns` is null where no other run
    // is beside it.
    Run(Recorder& recorder, const std::vector<Case>& cases, LinkTurns* turns = nullptr);

    // Takes over what an earlier run of the same cases recorded.
    void adopt(JournalContent earlier);
    // Gives whether the report was saved.
    bool carry_out(RunListener& listener, Budget& budget);

private:
    Result run_one(std::size_t position);
    void wait_for_turn(const Case& next, double deadline);
    void note_end_of_sweep(std::size_t position);

    Recorder& recorder_;
    std::vector<Result>& results_;
    const std::vector<Case>& cases_;
    LinkTurns* turns_;
    LoadedFiles loaded_files_;
    // The case that ended each sweep.
    std::map<const CaseSpec*, std::string> ended_sweeps_;
};

} // namespace culimit
