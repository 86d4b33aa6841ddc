#include "runner/case_runner.h"

#include "runner/search.h"
#include "runner/verdict.h"

namespace culimit {
namespace {

Result run_once(const Case& to_run, const RunContext& context, u64 pass) {
    const DeviceFacts& facts = context.skip_rules.facts;
    WorkerAttempts attempts(context, pass);
    Result result = to_run.search ? run_search(to_run, attempts, facts)
                                  : judge(to_run, attempts.attempt(to_run, pass == 0));
    if (attempts.ends_sweep()) {
        result.ends_sweep = true;
    }
    if (pass != 0) {
        result.evidence_run = pass;
    }
    context.skip_rules.known.explain(result, to_run.spec->shipped);
    return result;
}

int gravity(Verdict verdict) {
    return verdict == Verdict::fail    ? 3
           : verdict == Verdict::error ? 2
           : verdict == Verdict::known ? 1
                                       : 0;
}

void count_run(Result& kept, Result latest) {
    const u64 runs = kept.runs.value_or(0) + 1;
    const u64 failed_runs =
        kept.failed_runs.value_or(0) +
        (latest.verdict == Verdict::fail || latest.verdict == Verdict::known ? 1 : 0);
    const std::optional<bool> ends_sweep = latest.ends_sweep;
    if (runs == 1 || gravity(latest.verdict) > gravity(kept.verdict)) {
        kept = std::move(latest);
    }
    kept.runs = runs;
    kept.failed_runs = failed_runs;
    kept.ends_sweep = ends_sweep;
}

} // namespace

Result run_case(const Case& to_run, const RunContext& context) {
    Result first = run_once(to_run, context, 0);
    if (context.head.options.repeat == 1 || first.verdict == Verdict::skip) {
        return first;
    }
    Result kept;
    count_run(kept, std::move(first));
    try {
        for (u64 pass = 1; pass < context.head.options.repeat && !kept.ends_sweep &&
                           kept.verdict != Verdict::error;
             ++pass) {
            Result latest = run_once(to_run, context, pass);
            if (latest.verdict == Verdict::skip) {
                break;
            }
            count_run(kept, std::move(latest));
        }
    } catch (...) {
        if (kept.verdict != Verdict::fail) {
            throw;
        }
        // The run meets the same cause before its next case.
        context.supervisor.dismiss();
    }
    return kept;
}

} // namespace culimit
