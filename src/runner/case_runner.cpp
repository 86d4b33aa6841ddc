#include "runner/case_runner.h"

#include "runner/search.h"
#include "runner/verdict.h"

namespace culimit {
namespace {

Result run_once(const Case& to_run, Supervisor& supervisor, const RunHead& head, u64 pass) {
    const DeviceFacts& facts = head.environment.device.value();
    WorkerAttempts attempts(supervisor, head, pass);
    Result result = to_run.search ? run_search(to_run, attempts, facts)
                                  : judge(to_run, attempts.attempt(to_run, pass == 0), facts);
    if (attempts.ends_sweep()) {
        result.ends_sweep = true;
    }
    return result;
}

void count_run(Result& kept, Result latest) {
    const u64 runs = kept.runs.value_or(0) + 1;
    const u64 failed_runs =
        kept.failed_runs.value_or(0) + (latest.verdict == Verdict::fail ? 1 : 0);
    const std::optional<bool> ends_sweep = latest.ends_sweep;
    if (runs == 1 || (kept.verdict != Verdict::fail && latest.verdict != Verdict::pass)) {
        kept = std::move(latest);
    }
    kept.runs = runs;
    kept.failed_runs = failed_runs;
    kept.ends_sweep = ends_sweep;
}

} // namespace

Result run_case(const Case& to_run, Supervisor& supervisor, const RunHead& head) {
    Result first = run_once(to_run, supervisor, head, 0);
    if (head.options.repeat == 1 || first.verdict == Verdict::skip) {
        return first;
    }
    Result kept;
    count_run(kept, std::move(first));
    try {
        for (u64 pass = 1;
             pass < head.options.repeat && !kept.ends_sweep && kept.verdict != Verdict::error;
             ++pass) {
            Result latest = run_once(to_run, supervisor, head, pass);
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
        supervisor.dismiss();
    }
    return kept;
}

} // namespace culimit
