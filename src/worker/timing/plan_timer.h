// Times the work of a plan once it has proved right.
#pragma once

#include "worker/executor/user_steps.h"

namespace culimit {

class PlanTimer {
public:
    PlanTimer(RunState& state, UserSteps& users_code)
        : state_(state), users_code_(users_code), timed_(state.timed.value()) {}

    Timing time();

private:
    Timing summarize(std::vector<double> milliseconds) const;
    Timing time_warm();
    Timing time_in_many_places(const std::function<std::vector<double>()>& sample);
    bool move_buffers(std::vector<Allocation>& earlier);

    RunState& state_;
    UserSteps& users_code_;
    const TimedWork& timed_;
};

} // namespace culimit
