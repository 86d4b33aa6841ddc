// The step of a plan that keeps up a load.
#pragma once

#include "worker/executor/library_steps.h"

namespace culimit {

class LoadSteps {
public:
    LoadSteps(RunState& state, const Libraries& libraries, LibrarySteps& calls)
        : state_(state), libraries_(libraries), calls_(calls) {}

    void perform(const Load& load);

    std::optional<LoadFigures> figures;
    std::optional<Timing> timing;

private:
    RunState& state_;
    const Libraries& libraries_;
    LibrarySteps& calls_;
};

} // namespace culimit
