// Runs plans on one device.
#pragma once

#include "model/plan/plan.h"
#include "model/result/observation.h"
#include "worker/breadcrumb.h"
#include "worker/checks/checker.h"
#include "worker/collective/nccl.h"
#include "worker/compiler/bench.h"
#include "worker/libraries/libraries.h"
#include "worker/libraries/workspaces.h"
#include "worker/operators/operator_calls.h"
#include "worker/queue/turn.h"
#include "worker/user_code/user_functions.h"

namespace culimit {

class Executor {
public:
    // `python` is for a worker that an interpreter has loaded.
    Executor(Device& device, Libraries& libraries, Breadcrumb& breadcrumb,
             PythonCallback python = nullptr);

    // With `timed`, the launch under test is repeated for timing once it has proved right.
    // `code` is for a plan that calls a user's code, and `turn` for one that runs beside others.
    Execution run(const Plan& plan, bool timed, const CallCode& code = {}, Turn* turn = nullptr);

    const OperatorFile& load_operators(const std::string& path);

private:
    Execution explain(const DeviceError& error, const Plan& plan);
    bool context_survives();

    Device& device_;
    Libraries& libraries_;
    Workspaces workspaces_;
    Breadcrumb& breadcrumb_;
    std::unique_ptr<Device> host_;
    Checker device_checker_;
    Checker host_checker_;
    std::unique_ptr<UserFunctions> functions_;
    compiler::Bench bench_;
    FrameworkHeap heap_;
    OperatorCalls operators_;
    std::optional<Nccl> nccl_;
};

} // namespace culimit
