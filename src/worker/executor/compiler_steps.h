// The steps of a plan that run code which the toolkit's compiler has made.
#pragma once

#include "model/compiler/pairs/trial_program.h"
#include "worker/executor/run_state.h"
#include "worker/libraries/libraries.h"

namespace culimit {

class CompilerSteps {
public:
    CompilerSteps(RunState& state, Libraries& libraries) : state_(state), libraries_(libraries) {}

    void perform(const Compile& compile);
    void perform(const RunTrial& run);
    void perform(const VerifyTrial& verify);

    // Both are of the last step that compiled.
    const CompiledCode& compiled() const { return compiled_; }
    Module& module() const { return *compiled_modules_.back(); }

private:
    RunState& state_;
    Libraries& libraries_;
    std::optional<TrialProgram> trial_;
    CompiledCode compiled_;
    // Each stays loaded, since its launch may yet be timed.
    std::vector<std::unique_ptr<Module>> compiled_modules_;
};

} // namespace culimit
