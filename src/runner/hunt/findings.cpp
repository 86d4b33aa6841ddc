#include "runner/hunt/findings.h"

#include "scenario/defaults.h"

namespace culimit {
namespace {

CaseReference reference_to(const Tested& tested) {
    const Result& result = tested.result;
    return {result.id, result.probe, without_defaults(result.probe, result.params)};
}

std::string doubt_about(const Investigation& found) {
    return found.failed_repeats == found.repeats ? ""
           : found.failed_repeats == 0
               ? formatted(" (did not repeat in {})", counted(found.repeats, "run"))
               : formatted(" (repeated in {} of {})", found.failed_repeats,
                           counted(found.repeats, "run"));
}

void describe_by(Finding& finding, const Investigation& found, const SkipRules& rules) {
    const auto& [candidate, result] = found.failure;
    finding.title = candidate.recipe->title(found, rules.facts) + doubt_about(found) +
                    (result.like.empty() ? "" : rules.known.likeness_to(result.like));
    finding.call = candidate.profile.call;
    finding.kernel = candidate.preview.kernel_text();
    finding.outcome = result.seen.outcome;
    finding.repeats = found.repeats;
    finding.failed_repeats = found.failed_repeats;
    finding.example = reference_to(found.failure);
    finding.nearest_ok =
        found.neighbour ? std::optional(reference_to(*found.neighbour)) : std::nullopt;
    finding.dense = found.dense;
    finding.dense_case =
        found.dense_twin ? std::optional(reference_to(*found.dense_twin)) : std::nullopt;
}

} // namespace

std::optional<Finding> file_failure(const Filing& filing, Tester& tester, Recorder& recorder) {
    const std::string first_id = tester.unfiled.front().result.id;
    Tested failure = without_needless_stretch(tester.unfiled.front(), tester, filing);
    tester.unfiled.pop_front();
    Finding finding = recorder.report().hunt.value().finding_for(
        failure.result, failure.candidate.profile.aim.trigger);
    finding.target = filing.target;
    // One that has never been repeated, or never did repeat, gets another chance.
    if (++finding.count > 1 && finding.failed_repeats != 0) {
        recorder.enter(std::move(finding), first_id);
        return std::nullopt;
    }
    const auto enter = [&](Tested tested, u64 runs, u64 failed_runs) {
        // By these, a journal tells a failure that has been filed from one that has not.
        if (tested.result.verdict != Verdict::pass) {
            tested.result.runs = runs;
            tested.result.failed_runs = failed_runs;
        }
        tester.enter(std::move(tested.result), tested.candidate.profile.aim.trigger);
    };
    // At once, so that a kill during the investigation does not lose it.
    if (failure.result.id != first_id) {
        enter(failure, 1, 1);
    }
    describe_by(finding, {failure}, recorder.context().skip_rules);
    recorder.enter(finding, first_id);

    const Investigation found = investigate(std::move(failure), tester, filing);
    describe_by(finding, found, recorder.context().skip_rules);
    enter(found.failure, found.repeats + 1, found.failed_repeats + 1);
    for (const std::optional<Tested>& other : {found.neighbour, found.dense_twin}) {
        if (other) {
            enter(*other, 1, 1);
        }
    }
    recorder.enter(finding, first_id);
    return finding.count == 1 ? std::optional(std::move(finding)) : std::nullopt;
}

} // namespace culimit
