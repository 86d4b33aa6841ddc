// What the steps of one run of a plan share.
#pragma once

#include "worker/checks/check_queue.h"
#include "worker/executor/plan_buffers.h"

namespace culimit {

// Work on the device that can be repeated for timing.
struct TimedWork {
    std::string name;
    std::function<void()> work;
    u64 bytes_moved;
    double first_ms;
};

struct RunState {
    RunState(const Plan& its_plan, Checker& device_checker, Checker& its_host_checker,
             Breadcrumb& its_breadcrumb)
        : plan(its_plan), device(device_checker.device()), checker(device_checker),
          host_checker(its_host_checker), breadcrumb(its_breadcrumb),
          buffers(plan, checker, host_checker, breadcrumb) {}

    void begin(std::string_view activity, Site site) {
        breadcrumb.enter(activity, site, in_subject);
    }
    void fill(const Fill& step);
    // Waits for it.
    void run_timed(TimedWork next);

    Check check_of(const Verify& verify);
    void check_on_host(const Check& check);
    void run_checks();
    // Runs the checks that are queued, with those of the guard zones and rings.
    void check_guards();

    const Plan& plan;
    Device& device;
    Checker& checker;
    Checker& host_checker;
    Breadcrumb& breadcrumb;
    PlanBuffers buffers;
    CheckQueue checks;
    // Those of the code under test, while a reference that follows it is checked.
    std::optional<CheckQueue> subject_checks;
    // What was called and chosen, so far.
    Named<Scalar> details;
    bool in_subject = false;
    // The last that was under test.
    std::optional<TimedWork> timed;
};

} // namespace culimit
