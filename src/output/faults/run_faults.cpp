#include "output/faults/run_faults.h"

#include "output/terminal/result_text.h"
#include "scenario/defaults.h"
#include "scenario/known/known_faults.h"
#include "scenario/one_case/one_case.h"
#include "support/version.h"

namespace culimit {
namespace {

constexpr std::size_t kLongestCondition = 120;

std::string key_of_unlisted(const Report& report, const Result& result) {
    const Finding* const finding = finding_of(report, result);
    return finding != nullptr
               ? finding->cause
               : formatted("{} {} {} {}", name_of(result.verdict), sweep_of(result.id),
                           name_of(result.seen.outcome), result.seen.error);
}

std::string subject_of(const Result& result) {
    const std::string_view call =
        detail_text(result, result.probe == kProgramProbe ? kStageDetail : "call");
    const Scalar* const entry =
        runs_users_code(result.probe)
            ? find_named(result.params, result.probe == kKernelProbe ? "entry" : "function")
            : nullptr;
    return !call.empty()                   ? std::string(call)
           : entry != nullptr              ? scalar_text(*entry)
           : result.probe == kProgramProbe ? "NVRTC"
                                           : result.probe;
}

const KnownFault* match_anew(Result result, const KnownFaults& known, const RunHead& head) {
    if (result.verdict == Verdict::error) {
        return nullptr;
    }
    try {
        if (find_probe(result.probe).is_routine()) {
            result.params = current_params(result, head);
        }
    } catch (const InputError&) {
        return nullptr;
    } catch (const ValueError&) {
        // It names no probe of this release.
        return nullptr;
    }
    return known.match(result);
}

} // namespace

RunFaults::RunFaults(const Report& report) : report_(report) {
    const std::vector<FailureGroup> groups = failure_groups(report);
    if (!groups.empty() && report.head.environment.device) {
        entries_ = read_known_faults(report.head.known_lists);
    }
    const KnownFaults known(entries_, report.head.environment);
    for (const FailureGroup& group : groups) {
        for (const Result* const result : group.members) {
            const bool has_todays_name =
                !result->known.empty() && report.head.version == culimit_version();
            const KnownFault* const matched =
                has_todays_name ? nullptr : match_anew(*result, known, report.head);
            const std::string name =
                matched != nullptr ? matched->name : result->known + result->like;
            const auto listed = std::ranges::find(entries_, name, &KnownFault::name);
            const KnownFault* const entry = listed != entries_.end() ? &*listed : nullptr;
            const std::string key = entry != nullptr ? entry->cause()
                                    : !name.empty()  ? name
                                                     : key_of_unlisted(report, *result);
            const auto found = std::ranges::find(faults_, key, &RunFault::key);
            RunFault& fault = found != faults_.end()
                                  ? *found
                                  : faults_.emplace_back(RunFault{key, !name.empty()});
            fault.cases.push_back({result, entry});
            fault.count += group.cases / group.members.size();
        }
    }
    for (RunFault& fault : faults_) {
        std::ranges::stable_sort(fault.cases, {}, [&](const FaultCase& one) {
            const bool is_listed = one.entry != nullptr;
            return std::tuple(!is_listed || one.result->id != cause_of(*one.entry).example,
                              is_listed && !one.entry->same_as.empty(), one.result->bytes);
        });
    }
}

std::string RunFaults::title_of(const FaultCase& example) const {
    const Result& result = *example.result;
    if (example.entry != nullptr && !example.entry->title.empty()) {
        return formatted("{}: {}", subject_of(result), example.entry->title);
    }
    if (const Finding* const finding = finding_of(report_, result)) {
        return finding->title;
    }
    if (result.probe.empty()) {
        return formatted("{} in {}", name_of(result.seen.outcome), result.id);
    }
    const std::optional<Neighbour> near = right_neighbour(report_, result);
    const std::string condition =
        near ? formatted("at {0}={1}, though {0}={2} is right", near->parameter, near->wrong_at,
                         near->right_at)
             : "with " + cut_to(assignments(without_defaults(
                                    result.probe, without_vars(result.probe, result.params))),
                                kLongestCondition);
    return formatted("{}: {} {}", subject_of(result),
                     result.seen.outcome == Outcome::ok ? "right results" : effect_of(result.seen),
                     condition);
}

} // namespace culimit
