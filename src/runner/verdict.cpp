#include "runner/verdict.h"

namespace culimit {
namespace {

bool is_met(const Expectation& expectation, const Observation& seen, bool is_supported) {
    return contains(expectation.outcomes, seen.outcome) &&
           expectation.supported.value_or(is_supported) == is_supported &&
           (seen.outcome == Outcome::ok ||
            ((!expectation.first_bad || expectation.first_bad == seen.first_bad) &&
             expectation.allows_error(seen.error) &&
             (!expectation.diagnosis ||
              std::any_of(seen.diagnosis.begin(), seen.diagnosis.end(), [&](const Diagnosis& one) {
                  return one.kind == expectation.diagnosis;
              }))));
}

bool expects_only_ok(const Case& judged) {
    return judged.expect.size() == 1 && !judged.expect.front().supported &&
           judged.expect.front().outcomes == std::vector{Outcome::ok};
}

// Whether a library declined the call, and the scenario says if it may.
bool judges_support(const Case& judged, const Execution& execution) {
    const std::string& status = execution.seen.error;
    return execution.skip == SkipCause::unsupported && !status.empty() &&
           std::ranges::any_of(judged.expect, [&](const Expectation& one) {
               return one.supported || (contains(one.outcomes, Outcome::refused) &&
                                        !one.errors.empty() && one.allows_error(status));
           });
}

} // namespace

Result pending_result(const Case& pending) {
    return {.id = pending.id,
            .scenario = pending.spec->scenario,
            .probe = pending.job.probe,
            .params = pending.job.params,
            .guard = pending.job.guard,
            .inject = pending.job.injection,
            .data_seed = pending.spec->data_seed,
            .weight = pending.spec->weight,
            .expect = expects_only_ok(pending) ? std::vector<Expectation>{} : pending.expect,
            .bytes = pending.bytes,
            .seen = {.reason = "the run did not reach it"},
            .skip = SkipCause::not_reached};
}

Result judge(const Case& judged, Execution execution) {
    const bool is_supported = !judges_support(judged, execution);
    if (!is_supported) {
        execution.skip.reset();
        execution.seen.outcome = Outcome::refused;
    }
    Result result = pending_result(judged);
    Observation& seen = result.seen = std::move(execution.seen);
    result.skip = execution.skip;
    result.bytes = execution.bytes.value_or(result.bytes);
    if (execution.skip) {
        result.verdict = Verdict::skip;
        result.applies = execution.cannot_apply ? std::optional(false) : std::nullopt;
    } else if (execution.harness_error) {
        result.verdict = Verdict::error;
    } else if (std::any_of(judged.expect.begin(), judged.expect.end(), [&](const Expectation& one) {
                   return is_met(one, seen, is_supported);
               })) {
        result.verdict = Verdict::pass;
    } else {
        result.verdict = Verdict::fail;
        if (!expects_only_ok(judged)) {
            seen.reason =
                formatted("expected {}, but {}", describe(judged.expect),
                          seen.outcome == Outcome::ok ? "it ran and was right" : seen.reason);
        }
    }
    return result;
}

} // namespace culimit
