#include "probes/job.h"

namespace culimit {

Plan make_plan(const Job& job, const DeviceFacts& facts) {
    Plan plan = find_probe(job.probe).plan({job.params, facts, job.salt});
    plan.guard = job.guard;
    plan.tests_allocation = job.tests_allocation;
    plan.memory_limit = job.memory_limit;
    if (job.injection) {
        inject(plan, *job.injection);
    }
    return plan;
}

} // namespace culimit
