// The steps of a plan that keep up a load.
#pragma once

#include "worker/collective/collective_run.h"
#include "worker/executor/library_steps.h"

namespace culimit {

class LoadSteps {
public:
    LoadSteps(RunState& state, const Libraries& libraries, LibrarySteps& calls,
              std::optional<Nccl>& nccl)
        : state_(state), libraries_(libraries), calls_(calls), nccl_(nccl) {}

    void perform(const Load& load);
    void perform(const Collective& collective) {
        figures = run_collective(collective, state_, libraries_.toolkit(), nccl_);
    }

    std::optional<LoadFigures> figures;
    std::optional<Timing> timing;

private:
    RunState& state_;
    const Libraries& libraries_;
    LibrarySteps& calls_;
    std::optional<Nccl>& nccl_;
};

} // namespace culimit
