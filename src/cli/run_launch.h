// Takes one run from the start of its worker to its report.
#pragma once

#include "cli/run_request.h"
#include "model/result/report.h"
#include "runner/stop.h"
#include "worker/protocol.h"

namespace culimit {

class Meeting;

struct FinishedRun {
    fs::path folder;
    Report report;
};

WorkerSetup setup_for(const RunRequest& request);

// Throws InputError and CannotTest.
// `meeting` is null where no other run shares its collectives.
FinishedRun launch_run(RunRequest request, Budget& budget, Meeting* meeting = nullptr);

} // namespace culimit
