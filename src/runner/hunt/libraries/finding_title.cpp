#include "runner/hunt/libraries/finding_title.h"

#include "runner/hunt/libraries/milestones.h"
#include "scenario/defaults.h"

namespace culimit {
namespace {

std::string setting_text(const std::string& name, const Scalar& value) {
    return value == Scalar(true) ? name : formatted("{}={}", name, scalar_text(value));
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

bool is_worth_naming(const Parameter& parameter, const Call& call, const Investigation& found) {
    if (parameter.role == ParameterRole::interface || parameter.role == ParameterRole::type ||
        (call.stretch && parameter.name == call.stretched().name)) {
        return parameter.name == "compute_type";
    }
    if (parameter.role == ParameterRole::check) {
        return true;
    }
    if (parameter.is_required()) {
        return !call.stretch || contains(found.needs, parameter.name);
    }
    // Shrinking has taken away all that does not matter.
    return found.is_shrunk && !is_padded(parameter);
}

std::string settings_of(const Call& call, const Investigation& found) {
    const Job& job = found.failure.candidate.job;
    const Named<Scalar> set = without_defaults(job.probe, job.params);
    std::vector<std::string> settings{types_of(job, set)};
    for (const auto& [name, value] : set) {
        if (is_worth_naming(*call.routine->find(name), call, found)) {
            settings.push_back(setting_text(name, value));
        }
    }
    return joined(settings, ", ");
}

std::string condition_of(const Call& call, const Investigation& found, const DeviceFacts& facts) {
    const Candidate& failure = found.failure.candidate;
    if (!call.stretch) {
        return "";
    }
    const std::string_view name = call.stretched().name;
    const i64 wrong = std::abs(number_named(failure.job.params, name));
    const i64 right = found.last_value_without;
    // A kernel may work out its offsets some rows ahead, or only where a tile starts.
    const i64 slack = wrong / 50 + 16;
    const std::vector<Milestone> milestones = milestones_of(call, failure.plan, facts);
    for (const i64 margin : {i64{0}, slack}) {
        for (const Milestone& milestone : milestones) {
            if (wrong - right <= slack && right - margin < milestone.value &&
                milestone.value <= wrong + margin) {
                return formatted(" once {} {}{}", milestone.subject, margin != 0 ? "about " : "",
                                 milestone.threshold.text());
            }
        }
    }
    return wrong - right <= slack
               ? formatted(" once {} reaches {}", name, with_commas(wrong))
               : formatted(" with {}={}", name, number_named(failure.job.params, name));
}

} // namespace

std::string finding_title(const Call& call, const Investigation& found, const DeviceFacts& facts) {
    const auto& [candidate, result] = found.failure;
    return formatted("{} {}: {}{}", candidate.profile.call, settings_of(call, found),
                     effect_of(result.seen), condition_of(call, found, facts));
}

} // namespace culimit
