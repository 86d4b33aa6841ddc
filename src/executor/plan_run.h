// One run of one plan: its buffers, and what each kind of step does.
#pragma once

#include "executor/breadcrumb.h"
#include "executor/inspection.h"

namespace culimit {

class PlanRun {
public:
    PlanRun(const Plan& plan, Checker& device_checker, Checker& host_checker,
            Breadcrumb& breadcrumb)
        : plan_(plan), device_(device_checker.device()), checker_(device_checker),
          host_checker_(host_checker), breadcrumb_(breadcrumb) {}

    // Runs every step and checks every moat. Throws DeviceError and CheckerFailed.
    Observation check();
    // Comes after `check`, so it can neither hide a lost write nor apply an update twice.
    std::optional<Timing> time();

private:
    // The last work under test that ran on the device.
    struct TimedWork {
        std::string name;
        std::function<void()> work;
        u64 bytes_moved;
        double first_ms;
    };

    void allocate();
    PatternSpan target(BufferId buffer, i64 first, i64 end, const Pattern& pattern) const;
    std::vector<Check> moats() const;
    void begin(std::string_view activity, Site site);
    void run_checks();
    void run_timed(TimedWork timed);

    void perform(const Fill& fill);
    void perform(const Launch& launch);
    void perform(const Prefetch& prefetch);
    void perform(const Verify& verify);
    void perform(const VerifyCensus& census);
    void perform(const Corrupt& corrupt);
    [[noreturn]] void perform(const Crash& crash);
    [[noreturn]] void perform(const Hang& hang);

    const Plan& plan_;
    Device& device_;
    Checker& checker_;
    Checker& host_checker_;
    Breadcrumb& breadcrumb_;
    std::vector<Allocation> allocations_;
    Inspection inspection_;
    bool in_subject_ = false;
    std::optional<TimedWork> timed_;
};

} // namespace culimit
