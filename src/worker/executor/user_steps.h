// The steps of a plan that load and call a user's code.
#pragma once

#include "worker/executor/run_state.h"
#include "worker/user_code/framework_heap.h"
#include "worker/user_code/user_functions.h"

namespace culimit {

class UserSteps {
public:
    UserSteps(RunState& state, const CallCode& code, UserFunctions& functions, FrameworkHeap& heap)
        : state_(state), code_(code), functions_(functions), heap_(heap) {}

    // Before any step.
    void load();
    // Of a kernel of the user's.
    void launch(const Launch& step);
    void perform(const HostCall& made);
    void perform(const SuspectIfAlike& suspicion);

    // Puts back what the call under test started from. After the first time, inputs stay.
    void restore(bool with_inputs);
    // Says where a result is not what it seems. Throws Unsupported.
    void qualify(Observation& seen) const;

private:
    // Anew for each launch, so that none finds what another left in the kernel's own variables.
    const Callee& load_kernel(const Launch& launch);
    void check_heap(const HostCall& made);
    void adopt(BufferId id, const ReturnedArray& array, bool must_outlast_call);

    RunState& state_;
    const CallCode& code_;
    UserFunctions& functions_;
    FrameworkHeap& heap_;
    // Only while a call is made that is checked.
    bool uses_heap_ = false;
    std::unique_ptr<Module> module_;
    std::vector<ReturnedArray> returned_;
    std::vector<std::string> weaknesses_;
    std::vector<BufferId> suspected_;
};

} // namespace culimit
