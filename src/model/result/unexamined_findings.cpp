#include "model/result/unexamined_findings.h"

#include "model/result/kernel_names.h"
#include "model/result/preview.h"

namespace culimit {

Finding unexamined_finding(const Result& failure) {
    const std::string call(detail_text(failure, "call"));
    const std::string kernels(detail_text(failure, kKernelDetail));
    return {
        .title = formatted("{}: {}, in a call that the hunt was stopped before it could examine",
                           call.empty() ? failure.probe : call, effect_of(failure.seen)),
        .call = call,
        .kernel = kernels,
        .cause = formatted("{}: {} not examined{}{}", failure.probe, name_of(failure.seen.outcome),
                           kernels.empty() ? "" : kBeforeKernels, families_text(kernels)),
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
            hunt.keep(unexamined_finding(result));
        }
    }
}

} // namespace culimit
