#include "model/result/report.h"

#include "model/case_id.h"

namespace culimit {

Summary Report::summary() const {
    Summary counts;
    for (const Result& result : cases) {
        counts.count(result.verdict);
    }
    return counts;
}

std::vector<const Result*> Report::missing_required() const {
    std::vector<const Result*> missing;
    for (const Result& result : cases) {
        if (result.verdict == Verdict::skip && id_matches(result.id, head.options.require)) {
            missing.push_back(&result);
        }
    }
    return missing;
}

int Report::exit_code() const {
    const Summary counts = summary();
    if (ending.signal != 0) {
        return kExitSignalBase + ending.signal;
    }
    if (counts.fail != 0 || (head.options.strict && counts.known != 0)) {
        return kExitFailed;
    }
    const bool untested =
        ending.could_not_test || counts.error != 0 || counts.pass + counts.known == 0;
    return untested || !missing_required().empty() ? kExitCouldNotTest : kExitPassed;
}

int worse_exit_code(int left, int right) {
    const auto rank = [](int code) { return code == kExitFailed ? kExitCouldNotTest + 1 : code; };
    return rank(left) < rank(right) ? right : left;
}

} // namespace culimit
