// From the options that `run` and `check` share to cases.
#pragma once

#include "cli/arguments.h"
#include "report/run_head.h"
#include "scenario/case.h"

namespace culimit {

// Changes only what the command line gave.
void apply(const CaseArguments& arguments, RunOptions& options);

// Throws InputError, also for a --filter or --require that matches no case.
std::vector<Case> choose_cases(const std::vector<Scenario>& scenarios, const DeviceFacts& facts,
                               const RunOptions& options);

} // namespace culimit
