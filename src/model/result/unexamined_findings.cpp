#include "model/result/unexamined_findings.h"

#include "model/result/kernel_names.h"
#include "model/result/preview.h"

namespace culimit {

Finding unexamined_finding(const HuntRecord& hunt, const Result& failure) {
    if (Finding same = hunt.finding_for(failure, trigger_of(failure)); same.count++ != 0) {
        return same;
    }
    const std::string call(detail_text(failure, "call"));
    const std::string kernels(detail_text(failure, kKernelDetail));
    return {
        .title = formatted("{}: {}, in a call that the hunt was stopped before it could examine",
                           call.empty() ? failure.probe : call, effect_of(failure.seen)),
        .call = call,
        .kernel = kernels,
        .cause = Symptom{failure.probe, failure.seen.outcome}.with_families(families_text(kernels)),
        .outcome = failure.seen.outcome,
        .count = 1,
        .known = failure.known,
        .example = {failure.id, failure.probe, failure.params},
        .is_unexamined = true};
}

void add_missing_findings(HuntRecord& hunt, const std::vector<Result>& cases) {
    for (const Result& result : cases) {
        if (needs_finding(result) && std::ranges::none_of(hunt.findings, [&](const Finding& one) {
                return one.example.probe == result.probe;
            })) {
            hunt.keep(unexamined_finding(hunt, result));
        }
    }
}

} // namespace culimit
