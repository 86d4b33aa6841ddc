#include "model/result/report.h"

#include "model/case_id.h"
#include "model/health/health.h"

namespace culimit {
namespace {

// What the shipped scenarios cannot do by default on a sound machine of this kind.
bool is_left_out_by_default(SkipCause cause, const RunHead& head) {
    const Environment& environment = head.environment;
    // A desktop, or the host, holds some of such a GPU's memory, and more is left free for it.
    const bool shares_memory =
        environment.device && (environment.device->watchdog || environment.device->integrated);
    switch (cause) {
    case SkipCause::allow_faults:
    case SkipCause::watchdog:
    case SkipCause::no_rank:
        return true;
    case SkipCause::max_managed:
        return head.options.safety.max_managed == SafetyLimits{}.max_managed;
    case SkipCause::memory:
    case SkipCause::host_memory:
    case SkipCause::max_memory:
    case SkipCause::no_limit:
        return shares_memory && !head.options.safety.max_memory;
    case SkipCause::no_library:
        return environment.toolkit && environment.toolkit->kernels == KernelSource::embedded &&
               environment.toolkit->root.empty();
    default:
        return false;
    }
}

} // namespace

Summary Report::summary() const {
    Summary counts;
    for (const Result& result : cases) {
        counts.count(result.verdict);
    }
    return counts;
}

bool Report::is_shipped(const Result& result) const {
    return std::ranges::any_of(head.scenarios, [&](const ScenarioSource& source) {
        return source.shipped && source.file == result.scenario + ".json";
    });
}

std::vector<const Result*> Report::missing_required() const {
    std::vector<const Result*> missing;
    std::vector<std::string> named = head.options.require;
    const bool requires_all = std::erase(named, "*") != 0;
    for (const Result& result : cases) {
        if (result.verdict == Verdict::skip &&
            (id_matches(result.id, named) ||
             (requires_all && result.applies != false &&
              !(result.skip && is_left_out_by_default(*result.skip, head) &&
                is_shipped(result))))) {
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
    if (has_failed_case()) {
        return kExitFailed;
    }
    const bool untested =
        ending.could_not_test || counts.error != 0 || counts.pass + counts.known == 0;
    return worse_exit_code(untested || !missing_required().empty() ? kExitCouldNotTest
                                                                   : kExitPassed,
                           health_exit_code(*this));
}

int worse_exit_code(int left, int right) {
    const auto rank = [](int code) { return code == kExitFailed ? kExitCouldNotTest + 1 : code; };
    return rank(left) < rank(right) ? right : left;
}

} // namespace culimit
