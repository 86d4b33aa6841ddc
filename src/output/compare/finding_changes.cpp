#include "output/compare/finding_changes.h"

#include "model/result/kernel_names.h"

namespace culimit {
namespace {

const HuntDigest& hunt_of(const RunDigest& run) {
    if (!run.hunt) {
        throw InputError(formatted("{}: is a run, and cannot be compared with a hunt. To test a "
                                   "hunt's findings on its versions, run that hunt's findings.json",
                                   run.label));
    }
    return *run.hunt;
}

// Those of `one` that `other` lacks, though it hunted their routine.
std::vector<std::string> findings_only_in(const HuntDigest& one, const HuntDigest& other) {
    std::vector<std::string> titles;
    for (const FindingDigest& finding : one.findings) {
        const bool is_shared = std::any_of(
            other.findings.begin(), other.findings.end(), [&](const FindingDigest& theirs) {
                // What set off such a failure is not known.
                const bool is_vague = !theirs.symptom.trigger || !finding.symptom.trigger;
                return (is_vague ? theirs.symptom.probe == finding.symptom.probe
                                 : theirs.symptom == finding.symptom) &&
                       share_families(theirs.families, finding.families);
            });
        if (!is_shared && contains(other.routines, finding.symptom.probe)) {
            titles.push_back(finding.title);
        }
    }
    return titles;
}

} // namespace

void find_changed_findings(RunSet& set) {
    for (std::size_t at = 1; at < set.runs.size(); ++at) {
        const RunDigest* const earlier =
            set.runs[set.arrangement == Arrangement::fleet ? 0 : at - 1];
        const HuntDigest& before = hunt_of(*earlier);
        const HuntDigest& after = hunt_of(*set.runs[at]);
        for (const std::string& title : findings_only_in(after, before)) {
            set.changes.push_back(
                {ChangeKind::regression, title, set.runs[at]->label, "not found", "found"});
        }
        for (const std::string& title : findings_only_in(before, after)) {
            set.changes.push_back(
                {ChangeKind::fix, title, set.runs[at]->label, "found", "not found"});
        }
        const bool share_routine = std::any_of(
            after.routines.begin(), after.routines.end(),
            [&](const std::string& routine) { return contains(before.routines, routine); });
        if (share_routine) {
            set.compared += std::min(before.cases, after.cases);
            set.compared_runs.insert({earlier, set.runs[at]});
        }
    }
}

} // namespace culimit
