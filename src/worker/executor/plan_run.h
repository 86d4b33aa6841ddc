// One run of one plan: its steps in turn, each by the part that knows it.
#pragma once

#include "support/overloaded.h"
#include "worker/compiler/program_steps.h"
#include "worker/executor/compiler_steps.h"
#include "worker/executor/user_steps.h"
#include "worker/load/load_steps.h"
#include "worker/operators/operator_steps.h"

namespace culimit {

// What outlasts a plan.
struct WorkerResources {
    Checker& device_checker;
    Checker& host_checker;
    Libraries& libraries;
    Workspaces& workspaces;
    Breadcrumb& breadcrumb;
    UserFunctions& functions;
    compiler::Bench& bench;
    OperatorCalls& operators;
    std::optional<Nccl>& nccl;
};

class PlanRun {
public:
    PlanRun(const Plan& plan, const CallCode& code, const WorkerResources& kept, Turn* turn)
        : state_(plan, kept.device_checker, kept.host_checker, kept.breadcrumb),
          library_(state_, kept.libraries, kept.workspaces, turn),
          compiler_(state_, kept.libraries), programs_(state_, kept.bench, turn),
          users_code_(state_, code, kept.functions, kept.operators.heap()),
          load_(state_, kept.libraries, library_, kept.nccl), operators_(state_, kept.operators) {}

    // Runs every step and checks every guard zone. Throws DeviceError, CheckerFailed, Unsupported,
    // NoAddresses and Skipped.
    Observation check();
    // Comes after `check`, so it can neither hide a lost write nor apply an update twice.
    std::optional<Timing> time();

    const OperatorSteps& operators() const { return operators_; }
    const RunState& state() const { return state_; }
    const CompiledCode& compiled() const { return compiler_.compiled(); }

private:
    Observation conclusion() const;

    void perform(const OneOf<LibraryCall, AllocateWorkspace, LeaveInSharedMemory, RequireCount,
                             NoteDetail, NoteAlgorithm> auto& step) {
        library_.perform(step);
    }
    void perform(const OneOf<Compile, RunTrial, VerifyTrial> auto& step) {
        compiler_.perform(step);
    }
    void perform(const OneOf<TestProgram, SearchPrograms> auto& step) { programs_.perform(step); }
    void perform(const OneOf<HostCall, SuspectIfAlike> auto& step) { users_code_.perform(step); }
    void perform(const TestOperator& test) { operators_.perform(test); }
    void perform(const OneOf<Load, Collective> auto& load) { load_.perform(load); }
    void perform(const Fill& fill) { state_.fill(fill); }
    void perform(const Launch& launch);
    void perform(const Copy& copy);
    void perform(const Prefetch& prefetch);
    void perform(const Verify& verify);
    void perform(const RequireMismatch& requirement);
    void perform(const ConcludeControl& conclusion);
    void perform(const StartSmallRun& start);
    void perform(const VerifyThreadSums& sums);
    void perform(const Corrupt& corrupt);
    [[noreturn]] void perform(const Crash& crash);
    [[noreturn]] void perform(const Hang& hang);

    RunState state_;
    LibrarySteps library_;
    CompilerSteps compiler_;
    ProgramSteps programs_;
    UserSteps users_code_;
    LoadSteps load_;
    OperatorSteps operators_;
};

} // namespace culimit
