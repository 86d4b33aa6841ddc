// One run of one plan: its buffers, and what each kind of step does.
#pragma once

#include "model/compiler/trial_program.h"
#include "worker/breadcrumb.h"
#include "worker/checks/check_queue.h"
#include "worker/libraries/call_runner.h"
#include "worker/user_code/user_functions.h"

namespace culimit {

// What outlasts a plan.
struct WorkerResources {
    Checker& device_checker;
    Checker& host_checker;
    Libraries& libraries;
    Breadcrumb& breadcrumb;
    UserFunctions& functions;
};

// A workspace would take the case past a safety limit.
struct OverLimit : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class PlanRun {
public:
    PlanRun(const Plan& plan, const CallCode& code, const WorkerResources& resources)
        : plan_(plan), code_(code), device_(resources.device_checker.device()),
          checker_(resources.device_checker), host_checker_(resources.host_checker),
          libraries_(resources.libraries), breadcrumb_(resources.breadcrumb),
          functions_(resources.functions), calls_(plan, allocations_, libraries_),
          weaknesses_(plan.weaknesses) {}

    // Runs every step and checks every guard zone. Throws DeviceError, CheckerFailed, Unsupported,
    // NoAddresses and OverLimit.
    Observation check();
    // Comes after `check`, so it can neither hide a lost write nor apply an update twice.
    std::optional<Timing> time();

    // What was called and chosen, so far.
    const Named<Scalar>& details() const { return details_; }
    bool has_narrow_guards() const { return has_narrow_guards_; }
    const CompiledCode& compiled() const { return compiled_; }

private:
    // The last work under test that ran on the device.
    struct TimedWork {
        std::string name;
        std::function<void()> work;
        u64 bytes_moved;
        double first_ms;
    };

    void load_users_code();
    // Anew for each launch, so that none finds what another left in the kernel's own variables.
    void load_users_kernel(const Launch& launch);
    // Puts back what the call under test started from. After the first time, inputs stay.
    void restore_users_call(bool with_inputs);
    void adopt(BufferId id, const ReturnedArray& array, bool must_outlast_call);
    // Says where a result of a user's code is not what it seems. Throws Unsupported.
    void qualify(Observation& seen) const;
    Observation conclusion() const;
    void make_room();
    // With narrow guards, if the addresses for wide ones cannot be had.
    void allocate();
    void allocate_each();
    // Allocates and fills them anew, and keeps the old in `earlier`. False where there is no room.
    bool move_buffers(std::vector<Allocation>& earlier);
    // Gives the number of the plan's first steps that this has done on the way.
    std::size_t fill_guard_zones();
    void poison_rings();
    // Runs the checks that are queued, with those of the guard zones and rings.
    void check_guards();
    SpanData target(BufferId buffer, i64 first, i64 end, const Source& source) const;
    void start_library(std::string_view library);
    Checker& checker_of(const Buffer& buffer) const;
    // Before and after the buffer.
    std::array<Check, 2> guard_zones_of(BufferId id) const;
    Check check_of(const Verify& verify) const;
    Source source_for(BufferId buffer, const Source& source, std::optional<BufferId> other) const;
    void check_on_host(const Check& check);
    void begin(std::string_view activity, Site site);
    void run_checks();
    void run_timed(TimedWork timed);
    Timing summarize(std::vector<double> milliseconds) const;
    Timing time_warm(const TimedWork& timed);
    Timing time_in_many_places(const std::function<std::vector<double>()>& sample);

    void perform(const Fill& fill);
    void perform(const Compile& compile);
    void perform(const Launch& launch);
    void perform(const HostCall& made);
    void perform(const Copy& copy);
    void perform(const Prefetch& prefetch);
    void perform(const LibraryCall& call);
    void perform(const AllocateWorkspace& workspace);
    void perform(const RequireCount& requirement);
    void perform(const NoteDetail& note);
    void perform(const RunTrial& run);
    void perform(const Load& load);
    void perform(const Verify& verify);
    void perform(const SuspectIfAlike& suspicion);
    void perform(const RequireMismatch& requirement);
    void perform(const ConcludeControl& conclusion);
    void perform(const StartSmallRun& start);
    void perform(const VerifyTrial& verify);
    void perform(const VerifyThreadSums& sums);
    void perform(const Corrupt& corrupt);
    [[noreturn]] void perform(const Crash& crash);
    [[noreturn]] void perform(const Hang& hang);

    const Plan& plan_;
    const CallCode& code_;
    Device& device_;
    Checker& checker_;
    Checker& host_checker_;
    Libraries& libraries_;
    Breadcrumb& breadcrumb_;
    UserFunctions& functions_;
    // The plan's buffers, and then any workspace.
    std::vector<Allocation> allocations_;
    std::vector<Ring*> rings_;
    Named<Scalar> details_;
    u64 workspace_bytes_ = 0;
    CallRunner calls_;
    std::string_view started_library_;
    // For the breadcrumb.
    std::string preparing_;
    std::optional<TrialProgram> trial_;
    CompiledCode compiled_;
    std::unique_ptr<Module> users_module_;
    std::vector<ReturnedArray> returned_;
    std::vector<std::string> weaknesses_;
    std::vector<BufferId> suspected_;
    // Each stays loaded, since its launch may yet be timed.
    std::vector<std::unique_ptr<Module>> compiled_modules_;
    CheckQueue checks_;
    // Those of the code under test, while a reference that follows it is checked.
    std::optional<CheckQueue> subject_checks_;
    bool has_narrow_guards_ = false;
    bool in_subject_ = false;
    std::optional<TimedWork> timed_;
    std::optional<LoadFigures> load_figures_;
    std::optional<Timing> load_timing_;
};

} // namespace culimit
