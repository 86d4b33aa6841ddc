#include "runner/run.h"

#include "runner/case_runner.h"
#include "runner/collective/collectives.h"
#include "runner/verdict.h"

#include <unordered_map>

namespace culimit {

Run::Run(Recorder& recorder, const std::vector<Case>& cases, LinkTurns* turns)
    : recorder_(recorder), results_(recorder.report().cases), cases_(cases), turns_(turns) {
    results_.reserve(cases.size());
    for (const Case& pending : cases) {
        results_.push_back(pending_result(pending));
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
                          (recorder_.context().folder / kJournalFile).string(), id));
        }
        return found->second;
    };
    // A journal that does not fit is refused before resuming changes it.
    for (const Result& result : earlier.results) {
        position_of(result.id);
    }
    recorder_.resume(earlier);
    for (Result& result : earlier.results) {
        const std::size_t position = position_of(result.id);
        loaded_files_.adopt(result);
        results_[position] = std::move(result);
        note_end_of_sweep(position);
    }
    if (!earlier.in_flight.empty()) {
        const std::size_t position = position_of(earlier.in_flight);
        const Execution lost{.seen = {.reason =
                                          "the run died during this case; it may have been the "
                                          "cause, so it is not tried again"},
                             .harness_error = true};
        recorder_.enter(position, judge(cases_[position], lost));
    }
}

bool Run::carry_out(RunListener& listener, Budget& budget) {
    const auto run_cases = [&] {
        Collectives& collectives = *recorder_.context().collectives;
        budget.start();
        const double deadline = budget.deadline();
        for (std::size_t position = 0; position < cases_.size(); ++position) {
            collectives.reach(position, cases_[position].job.probe == kCollectiveProbe);
            if (results_[position].skip == SkipCause::not_reached) {
                recorder_.keep_up();
                stop_if_asked(deadline);
                wait_for_turn(cases_[position], deadline);
                listener.case_started(position);
                recorder_.enter(position, run_one(position));
                note_end_of_sweep(position);
            }
            listener.case_done(position);
        }
        collectives.reach(cases_.size(), false);
    };
    return recorder_.carry_out(run_cases,
                               [&](const std::optional<Point>& card, const LoadProgress& load) {
                                   listener.still_running(card, load);
                               });
}

void Run::wait_for_turn(const Case& next, double deadline) {
    const Company company = company_for(next.job.probe);
    if (turns_ != nullptr && company != turns_->company()) {
        // Others will need this GPU while it waits.
        recorder_.context().supervisor.dismiss();
        turns_->take(company, [&] {
            recorder_.keep_up();
            stop_if_asked(deadline);
        });
    }
}

Result Run::run_one(std::size_t position) {
    const RunContext& context = recorder_.context();
    const Case& next = cases_[position];
    if (const auto ended = ended_sweeps_.find(next.spec.get()); ended != ended_sweeps_.end()) {
        return judge(next,
                     Execution::skipped({SkipCause::sweep_ended,
                                         formatted("its sweep was ended by {}", ended->second)}));
    }
    // A collective starts workers of its own.
    if (std::optional<Skip> skip = next.job.probe != kCollectiveProbe
                                       ? context.supervisor.ensure_worker()
                                       : std::nullopt) {
        return judge(next, Execution::skipped(std::move(*skip)));
    }
    const bool faults_on_purpose = next.expects(Outcome::fault) || next.spec->may_fault ||
                                   context.skip_rules.faults_knowingly(next.job);
    return recorder_.run(position, faults_on_purpose, [&] {
        Result result = run_case(next, context);
        if (next.job.call) {
            result.loaded = loaded_files_.record(
                *next.job.call, context.supervisor.take_loaded_files(), context.folder);
        }
        return result;
    });
}

void Run::note_end_of_sweep(std::size_t position) {
    if (const Result& result = results_[position]; result.ends_sweep) {
        ended_sweeps_.emplace(
            cases_[position].spec.get(),
            formatted("{}, whose outcome was {}", result.id, name_of(result.seen.outcome)));
    }
}

} // namespace culimit
