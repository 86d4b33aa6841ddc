// Previews and runs a hunt's candidates, and enters them in its report.
#pragma once

#include "model/result/coverage_counter.h"
#include "runner/hunt/fault_policy.h"
#include "runner/job_queue.h"
#include "runner/recorder.h"

#include <deque>

namespace culimit {

std::string hunted_id(const Job& job);

class Tester {
public:
    Tester(Recorder& recorder, Coverage& coverage);

    // None where it cannot be previewed. Nothing is sent before a `flush` or a wait.
    std::optional<Ticket> ask(const Candidate& candidate, bool is_urgent = false);
    // Waits for its preview, and fills in the rest of the candidate.
    void complete(Candidate& candidate, std::optional<Ticket> asked);
    // Both at once. None where the recipe is not legal.
    std::optional<Candidate> prepare(const Recipe& recipe);

    Ticket start(const Candidate& candidate, u64 pass = 0, Task task = Task::run,
                 bool is_urgent = false);
    void flush() { queue_.flush(); }
    bool has_lost_worker() { return queue_.has_heard_culprit(); }
    bool has_ended(Ticket started) { return queue_.has_answer(started); }
    // Waits until this job or another has ended.
    void await_news(Ticket started) { queue_.await_news(started); }
    // Waits for it. None where another case ended the worker before it had run.
    std::optional<Result> finish(const Candidate& candidate, Ticket started,
                                 bool expects_fault = false);
    // The same, but where need be it is run again, alone and on the data of that pass.
    Result finish_attempt(const Candidate& candidate, u64 pass, Ticket started, bool expects_fault);

    // Outside the queue, in the worker that its plan needs. The code of a failure is kept.
    Result run_by_itself(const Candidate& candidate, u64 pass);

    // Makes a case of it, or replaces the case of the same job.
    const Result& enter(Result result, Trigger trigger);
    // Takes over a case of the hunt that is being resumed.
    void adopt(Result result);
    bool has_case(const std::string& id) const { return positions_.contains(id); }
    // Null where there is none. It lasts until the next case is entered.
    const Result* find_case(const std::string& id) const;

    const DeviceFacts& facts() const { return context_.skip_rules.facts; }

    FaultPolicy policy;
    // The failures that are in the report, and in no finding yet.
    std::deque<Tested> unfiled;

private:
    // Gives its place among the report's cases.
    std::size_t note(const Result& result, std::optional<Trigger> trigger);
    Job salted_job(const Candidate& candidate, u64 pass) const;
    Result judge_run(const Candidate& candidate, Execution execution) const;

    Recorder& recorder_;
    const RunContext& context_;
    Coverage& coverage_;
    CoverageCounter counter_;
    JobQueue queue_;
    std::shared_ptr<const CaseSpec> spec_;
    std::unordered_map<std::string, std::size_t> positions_;
};

} // namespace culimit
