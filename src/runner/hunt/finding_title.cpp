#include "runner/hunt/finding_title.h"

#include "runner/hunt/milestones.h"
#include "scenario/defaults.h"

namespace culimit {
namespace {

std::string setting_text(const std::string& name, const Scalar& value) {
    const std::string* const word = std::get_if<std::string>(&value);
    const i64* const number = std::get_if<i64>(&value);
    return word != nullptr     ? formatted("{}={}", name, *word)
           : number != nullptr ? formatted("{}={}", name, *number)
                               : name;
}

// Such as "f16 into f32".
std::string types_of(const Job& job, const Named<Scalar>& set) {
    const Scalar* const type = find_named(job.params, "type");
    const Scalar* const out_type = find_named(set, "out_type");
    return (type != nullptr ? std::get<std::string>(*type) : "") +
           (out_type != nullptr && (type == nullptr || *out_type != *type)
                ? " into " + std::get<std::string>(*out_type)
                : "");
}

bool is_worth_naming(const Parameter& parameter, const Investigation& found) {
    const Call& call = found.failure.candidate.call;
    if (parameter.role == ParameterRole::interface || parameter.name.ends_with("type") ||
        (call.stretch && parameter.name == call.stretched().name)) {
        return parameter.name == "compute_type";
    }
    if (parameter.default_value.empty()) {
        return !call.stretch || contains(found.unit_sizes, parameter.name);
    }
    // Shrinking has taken away all that does not matter.
    return found.is_shrunk && !is_padded(parameter);
}

std::string settings_of(const Investigation& found) {
    const Job& job = found.failure.candidate.planned.job;
    const Named<Scalar> set = without_defaults(job.probe, job.params);
    std::vector<std::string> settings{types_of(job, set)};
    for (const auto& [name, value] : set) {
        if (is_worth_naming(*found.failure.candidate.call.routine->find(name), found)) {
            settings.push_back(setting_text(name, value));
        }
    }
    return joined(settings, ", ");
}

std::string condition_of(const Investigation& found, const DeviceFacts& facts) {
    const Candidate& failure = found.failure.candidate;
    if (!failure.call.stretch) {
        return "";
    }
    const std::string_view name = failure.call.stretched().name;
    const i64 wrong = std::abs(failure.planned.number(name));
    const i64 right = found.last_value_without;
    // A kernel may work out its offsets some rows ahead, or only where a tile starts.
    const i64 slack = wrong / 50 + 16;
    const std::vector<Milestone> milestones = milestones_of(failure, facts);
    for (const i64 margin : {i64{0}, slack}) {
        for (const Milestone& milestone : milestones) {
            if (wrong - right <= slack && right - margin < milestone.value &&
                milestone.value <= wrong + margin) {
                return formatted(" once {} {}{}", milestone.subject, margin != 0 ? "about " : "",
                                 milestone.threshold.text());
            }
        }
    }
    return wrong - right <= slack ? formatted(" once {} reaches {}", name, with_commas(wrong))
                                  : formatted(" with {}={}", name, failure.planned.number(name));
}

} // namespace

std::string finding_title(const Investigation& found, const DeviceFacts& facts) {
    const Result& result = found.failure.result;
    const std::string doubt =
        found.failed_repeats == found.repeats ? ""
        : found.failed_repeats == 0
            ? formatted(" (did not repeat in {})", counted(found.repeats, "run"))
            : formatted(" (repeated in {} of {})", found.failed_repeats,
                        counted(found.repeats, "run"));
    return formatted("{} {}: {}{}{}", detail_text(result, "call"), settings_of(found),
                     effect_of(result.seen), condition_of(found, facts), doubt);
}

} // namespace culimit
