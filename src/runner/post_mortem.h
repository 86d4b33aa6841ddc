// What a worker's death says about the plan that it was running.
#pragma once

#include "model/device/facts.h"
#include "model/plan/plan.h"
#include "model/result/observation.h"
#include "worker/worker_process.h"

namespace culimit {

// Such as "the worker died of SIGSEGV while starting the driver".
std::string describe_end(const WorkerEnd& end, double timeout_s);

Execution post_mortem(const WorkerEnd& end, double timeout_s, const Plan& plan, DeviceKind kind);

// Such as `; it last printed "..."`, or nothing.
std::string last_words(const WorkerEnd& end);

} // namespace culimit
