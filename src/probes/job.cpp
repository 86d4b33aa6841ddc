#include "probes/job.h"
#include "model/plan/net.h"

namespace culimit {

void strip_for_sanitizer(Plan& plan) {
    plan.guard = Guard::none;
    plan.net_bytes = 0;
    for (Buffer& buffer : plan.buffers) {
        buffer.ring_bytes = 0;
    }
    plan.faults_only = true;
    if (plan.call() != nullptr) {
        plan.code().weaknesses.clear();
    }
    for (Step& step : plan.steps) {
        if (Load* const load = std::get_if<Load>(&step.action)) {
            load->passes = 1;
            load->seconds = 0;
        } else if (auto* const workspace = std::get_if<AllocateWorkspace>(&step.action)) {
            workspace->noise.reset();
        }
    }
    std::erase_if(plan.steps, [&](const Step& step) {
        if (const Fill* const fill = std::get_if<Fill>(&step.action);
            fill != nullptr && plan.call() != nullptr) {
            const UserArgument* const given =
                plan.call()->buffer_named(plan.buffers[fill->buffer].name);
            return given != nullptr && !given->is_filled();
        }
        return std::holds_alternative<Verify>(step.action) ||
               std::holds_alternative<SuspectIfAlike>(step.action) ||
               std::holds_alternative<RequireMismatch>(step.action) ||
               std::holds_alternative<ConcludeControl>(step.action) ||
               std::holds_alternative<VerifyThreadSums>(step.action) ||
               std::holds_alternative<VerifyTrial>(step.action);
    });
}

Plan make_plan(const Job& job, const DeviceFacts& facts) {
    Plan plan =
        find_probe(job.probe).plan({job.params, facts, job.salt, job.call,
                                    job.under_sanitizer ? Guard::none : job.guard, &job.controls});
    plan.guard = plan.guard == Guard::none ? Guard::none : job.guard;
    plan.tests_allocation = job.tests_allocation;
    plan.memory_limit = job.memory_limit;
    plan.timing = job.timing;
    if (job.seat) {
        std::get<Collective>(plan.steps.back().action).seat = *job.seat;
    }
    if (job.under_sanitizer) {
        strip_for_sanitizer(plan);
    } else if (job.injection) {
        inject(plan, *job.injection);
    }
    if (plan.guard == Guard::net) {
        add_net(plan, facts);
    }
    return plan;
}

} // namespace culimit
