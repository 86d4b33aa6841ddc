#include "report/one_case.h"

#include "scenario/case.h"
#include "support/json.h"

#include <cmath>

namespace culimit {
namespace {

Json entry_of(const Result& result, const Named<Scalar>& params) {
    Json entry{{"name", result.probe}, {"probe", result.probe}, {"params", encode(params)}};
    if (result.guard != Guard::canary) {
        entry["guard"] = name_of(result.guard);
    }
    if (result.inject) {
        entry["inject"] = result.inject->index ? Json{{"corrupt", *result.inject->index}}
                                               : Json(name_of(result.inject->kind));
    }
    if (result.seen.outcome == Outcome::timeout && result.wall_ms) {
        entry["timeout"] = formatted(
            "{}s", std::max(1.0, std::floor(*result.wall_ms / 1000 /
                                            static_cast<double>(result.runs.value_or(1)))));
    }
    return entry;
}

std::string scenario_of(std::string_view name, const Result& result, Json entry) {
    return dump({{"name", name},
                 {"description", "From the case " + result.id},
                 {"cases", Json::array({std::move(entry)})}},
                2) +
           '\n';
}

// With defaults filled in, and every value checked against the probe's table.
Job job_with(const Result& result, const Named<Scalar>& params, const DeviceFacts& facts) {
    return expand({read_scenario({"the case " + result.id,
                                  scenario_of("case", result, entry_of(result, params))})},
                  facts)
        .front()
        .job;
}

} // namespace

Plan plan_of(const Result& result, const RunHead& head) {
    const DeviceFacts facts = head.environment.device.value_or(DeviceFacts{});
    Job job = job_with(result, without_vars(result.probe, result.params), facts);
    job.salt = case_salt(head.seed, result.id, result.evidence_run.value_or(0));
    job.tests_allocation = result.seen.error == kOutOfMemory;
    return make_plan(job, facts);
}

Named<Scalar> essential_params(const Result& result, const DeviceFacts& facts) {
    Named<Scalar> kept = without_vars(result.probe, result.params);
    const Named<Scalar> all = job_with(result, kept, facts).params;
    for (const auto& param : all) {
        Named<Scalar> fewer = kept;
        std::erase(fewer, param);
        try {
            kept = job_with(result, fewer, facts).params == all ? fewer : kept;
        } catch (const InputError&) {
            // It has no default, or the default does not suit the rest.
        }
    }
    return kept;
}

std::string one_case_scenario(const Result& result, const DeviceFacts& facts) {
    Json entry = entry_of(result, essential_params(result, facts));
    if (!result.expect.empty() && !result.limit) {
        entry["expect"] = encode(result.expect);
    }
    return scenario_of("case", result, std::move(entry));
}

std::string swept_scenario(const Result& result, const Named<Scalar>& params,
                           const std::string& parameter, const std::vector<i64>& values) {
    Json entry = entry_of(result, params);
    entry["params"].erase(parameter);
    entry["sweep"][parameter] = values;
    return scenario_of("bisect", result, std::move(entry));
}

} // namespace culimit
