#include "runner/weighing/weighing.h"

#include "runner/weighing/against_small_run.h"
#include "runner/weighing/disagreement.h"
#include "runner/weighing/guesses.h"

namespace culimit {

Execution run_and_weigh(const Case& tried, bool timed, const Reruns::Runner& runner,
                        const DeviceFacts& facts) {
    Reruns reruns(runner, facts);
    Execution execution = run_against_small_run(tried, timed, reruns);
    if (!execution.skip && !execution.harness_error &&
        weigh_disagreement(execution, tried, reruns) == Disagreement::only_rounding) {
        Case lenient = tried;
        lenient.job.controls.allows_rounding = true;
        execution = run_against_small_run(lenient, timed, reruns);
        execution.seen.details.emplace_back(kAllowsRounding, true);
    }
    // A small call may follow a fault of the large one, since only it can tell whose fault that
    // was.
    Reruns trials(runner, facts);
    weigh_guesses(execution, tried, trials);
    execution.hurt_device = reruns.has_hurt_device() || trials.has_hurt_device();
    return execution;
}

} // namespace culimit
