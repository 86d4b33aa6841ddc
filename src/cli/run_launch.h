// Takes one run from the start of its worker to its report.
#pragma once

#include "cli/run_request.h"
#include "model/result/report.h"
#include "runner/stop.h"
#include "worker/protocol.h"

namespace culimit {

struct FinishedRun {
    fs::path folder;
    Report report;
};

WorkerSetup setup_for(const RunRequest& request);

// Throws InputError and CannotTest.
FinishedRun launch_run(RunRequest request, Budget& budget);

} // namespace culimit
