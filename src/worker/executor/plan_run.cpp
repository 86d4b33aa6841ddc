#include "worker/executor/plan_run.h"

#include "worker/checks/thread_sums.h"
#include "worker/executor/bound_arguments.h"
#include "worker/timing/plan_timer.h"

#include <unistd.h>

#include <span>

namespace culimit {

Observation PlanRun::check() {
    state_.buffers.make_room();
    if (state_.plan.call() != nullptr) {
        users_code_.load();
    }
    state_.buffers.allocate();
    for (const Step& step : std::span(state_.plan.steps).subspan(state_.buffers.fill_guards())) {
        if (!std::holds_alternative<Verify>(step.action)) {
            state_.run_checks();
        }
        if (std::holds_alternative<StartSmallRun>(step.action)) {
            state_.check_guards();
            if (state_.checks.has_found_any()) {
                return conclusion();
            }
        }
        if (step.subject != state_.in_subject) {
            // An error of queued work must not be laid on the steps that follow it.
            state_.device.synchronize();
            state_.in_subject = step.subject;
            state_.breadcrumb.in_small_run = false;
        }
        std::visit([this](const auto& action) { this->perform(action); }, step.action);
    }
    state_.check_guards();
    return conclusion();
}

Observation PlanRun::conclusion() const {
    Observation seen = state_.checks.conclusion(state_.plan.faults_only);
    seen.load = load_.figures;
    if (state_.plan.call() != nullptr) {
        users_code_.qualify(seen);
    }
    return seen;
}

std::optional<Timing> PlanRun::time() {
    return state_.timed ? PlanTimer(state_, users_code_).time() : load_.timing;
}

void PlanRun::perform(const Launch& launch) {
    if (launch.origin == KernelOrigin::users || launch.origin == KernelOrigin::users_reference) {
        users_code_.launch(launch);
        return;
    }
    const auto work = [this, &launch,
                       own =
                           launch.origin == KernelOrigin::compiled ? &compiler_.module() : nullptr,
                       bound = BoundArguments(launch.arguments, state_.buffers.allocations,
                                              state_.checker)]() mutable {
        own == nullptr ? state_.device.launch(launch.kernel, launch.shape, bound.addresses().data())
                       : own->launch(launch.kernel, launch.shape, bound.addresses().data());
    };
    state_.run_timed({launch.kernel, work, launch.bytes_moved});
}

void PlanRun::perform(const Copy& copy) {
    Transfer transfer = copy.transfer;
    transfer.to = state_.buffers.allocations[copy.to.buffer].data + copy.to.offset;
    // As is usual, what crosses the bus counts once.
    bool counts_twice = false;
    if (copy.from) {
        transfer.from = state_.buffers.allocations[copy.from->buffer].data + copy.from->offset;
        counts_twice = footprint_of(state_.plan).host == 0;
    }
    state_.run_timed({copy.from ? "the copy" : "the memset",
                      [this, transfer] { state_.device.transfer(transfer); },
                      checked_multiply(transfer.width, transfer.rows) * (counts_twice ? 2 : 1)});
}

void PlanRun::perform(const Prefetch& prefetch) {
    const Buffer& buffer = state_.plan.buffers[prefetch.buffer];
    state_.begin(formatted("prefetching '{}' to the {}", buffer.name, name_of(prefetch.to)),
                 Site::device);
    state_.device.prefetch(state_.buffers.allocations[prefetch.buffer].data, buffer.bytes,
                           prefetch.to);
    state_.device.synchronize();
}

void PlanRun::perform(const Verify& verify) {
    verify.side == Side::device ? state_.checks.queue(state_.check_of(verify))
                                : state_.check_on_host(state_.check_of(verify));
}

void PlanRun::perform(const RequireMismatch& requirement) {
    state_.begin("checking the control", Site::device);
    if (state_.checker.verify({state_.check_of(requirement.check).target}).front().mismatches ==
        0) {
        throw CheckerFailed("the control failed: " + requirement.mistake);
    }
}

void PlanRun::perform(const ConcludeControl& /*conclusion*/) {
    state_.check_guards();
    const Observation seen =
        std::exchange(state_.checks, state_.subject_checks.value_or(CheckQueue{}))
            .conclusion(state_.plan.call() != nullptr);
    // A guard zone that the code under test has spoilt is found a second time.
    if (seen.outcome != Outcome::ok && !state_.checks.has_found_any()) {
        throw CheckerFailed(formatted("the {} failed: {}",
                                      state_.plan.call() != nullptr ? "reference" : "control",
                                      seen.reason));
    }
    state_.buffers.note_rings(false);
}

void PlanRun::perform(const VerifyThreadSums& sums) {
    state_.begin("reading the threads' sums", Site::device);
    state_.checks.count_output(sums.threads,
                               examine_thread_sums(state_.checker.read_tallies(), sums.threads));
}

void PlanRun::perform(const Corrupt& corrupt) {
    state_.begin("corrupting an element on purpose", Site::device);
    flip_bit(state_.device,
             state_.buffers.allocations[corrupt.buffer].data +
                 corrupt.index * size_of(state_.plan.buffers[corrupt.buffer].type),
             corrupt.bit);
}

void PlanRun::perform(const StartSmallRun& /*start*/) {
    state_.breadcrumb.in_small_run = true;
}

void PlanRun::perform(const Crash& /*crash*/) {
    state_.begin("crashing on purpose", Site::host_code);
    std::abort();
}

void PlanRun::perform(const Hang& /*hang*/) {
    state_.begin("hanging on purpose", Site::host_code);
    for (;;) {
        pause();
    }
}

} // namespace culimit
