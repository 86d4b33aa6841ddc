#include "runner/hunt/findings.h"

#include "model/result/unexamined_findings.h"
#include "runner/hunt/finding_title.h"
#include "scenario/defaults.h"
#include "scenario/known/known_faults.h"

namespace culimit {
namespace {

std::string_view trigger_of(const Candidate& candidate) {
    const std::optional<Stretch>& stretch = candidate.call.stretch;
    if (!stretch) {
        return "at small shapes";
    }
    if (candidate.call.stretched().role == ParameterRole::size) {
        return "with a long dimension";
    }
    return candidate.planned.plan.buffers[stretch->operand].operand.value().is_written
               ? "with a wide output"
               : "with a wide input";
}

// All of a cause but its kernels.
std::string symptom_of(const Tried& failure) {
    return formatted("{}: {} {}", failure.result.probe,
                     name_of(kind_of_failure(failure.result.seen.outcome)),
                     trigger_of(failure.candidate));
}

CaseReference reference_to(const Result& result) {
    return {result.id, result.probe, without_defaults(result.probe, result.params)};
}

void describe_by(Finding& finding, const Investigation& found, const DeviceFacts& facts) {
    const Result& result = found.failure.result;
    finding.title = finding_title(found, facts);
    if (!result.like.empty()) {
        finding.title += result.seen.reason.substr(result.seen.reason.rfind(kLikeFaultLead));
    }
    finding.call = detail_text(result, "call");
    finding.kernel = detail_text(result, kKernelDetail);
    finding.outcome = result.seen.outcome;
    finding.repeats = found.repeats;
    finding.failed_repeats = found.failed_repeats;
    finding.example = reference_to(result);
    finding.nearest_ok =
        found.neighbour ? std::optional(reference_to(found.neighbour->result)) : std::nullopt;
}

Finding finding_for(const Tried& failure, const std::vector<Finding>& findings) {
    const std::string symptom = symptom_of(failure);
    const std::vector<std::string> families =
        families_in(detail_text(failure.result, kKernelDetail));
    for (const Finding& finding : findings) {
        if (finding.symptom() == symptom && finding.known == failure.result.known &&
            share_families(families_in(finding.kernel), families)) {
            return finding;
        }
    }
    return {.cause = families.empty() ? symptom
                                      : formatted("{}{}{}", symptom, kBeforeKernels,
                                                  joined(families, kKernelSeparator)),
            .known = failure.result.known};
}

} // namespace

std::optional<Finding> file_failure(Tried failure, Tester& tester, Recorder& recorder) {
    const std::string first_id = failure.result.id;
    try {
        failure = without_needless_stretch(failure, tester);
    } catch (...) {
        recorder.enter(unexamined_finding(failure.result));
        throw;
    }
    Finding finding = finding_for(failure, recorder.report().hunt.value().findings);
    // One that has never been repeated, or never did repeat, gets another chance.
    if (++finding.count > 1 && finding.failed_repeats != 0) {
        recorder.enter(std::move(finding));
        return std::nullopt;
    }
    // At once, so that a kill during the investigation does not lose it.
    if (failure.result.id != first_id) {
        tester.enter(failure.result);
    }
    describe_by(finding, {failure}, tester.facts());
    recorder.enter(finding);

    Investigation found = investigate(std::move(failure), tester);
    describe_by(finding, found, tester.facts());
    Result& result = found.failure.result;
    result.runs = found.repeats + 1;
    result.failed_runs = found.failed_repeats + 1;
    tester.enter(std::move(result));
    if (found.neighbour) {
        tester.enter(std::move(found.neighbour->result));
    }
    recorder.enter(finding);
    return finding.count == 1 ? std::optional(std::move(finding)) : std::nullopt;
}

} // namespace culimit
