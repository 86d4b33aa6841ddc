#include "model/result/report.h"

#include "model/case_id.h"
#include "model/health/health.h"

namespace culimit {
namespace {

// The shipped scenarios have cases that the default safety limits leave out on every card.
bool is_left_out_by_default(const Result& result, const RunHead& head) {
    const bool by_default = result.skip == SkipCause::allow_faults ||
                            (result.skip == SkipCause::max_managed &&
                             head.options.safety.max_managed == SafetyLimits{}.max_managed);
    return by_default && std::any_of(head.scenarios.begin(), head.scenarios.end(),
                                     [&](const ScenarioSource& source) {
                                         return source.shipped &&
                                                source.file.ends_with(result.scenario + ".json");
                                     });
}

} // namespace

Summary Report::summary() const {
    Summary counts;
    for (const Result& result : cases) {
        counts.count(result.verdict);
    }
    return counts;
}

std::vector<const Result*> Report::missing_required() const {
    std::vector<const Result*> missing;
    std::vector<std::string> named = head.options.require;
    const bool requires_all = std::erase(named, "*") != 0;
    for (const Result& result : cases) {
        if (result.verdict == Verdict::skip &&
            (id_matches(result.id, named) ||
             (requires_all && result.applies != false && !is_left_out_by_default(result, head)))) {
            missing.push_back(&result);
        }
    }
    return missing;
}

bool Report::has_failed_case() const {
    const Summary counts = summary();
    return counts.fail != 0 || (head.options.strict && counts.known != 0);
}

int Report::exit_code() const {
    const Summary counts = summary();
    if (ending.signal != 0) {
        return kExitSignalBase + ending.signal;
    }
    if (has_failed_case() || assess(*this).health == Health::bad) {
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
