// From the options that `run` and `check` share to cases.
#pragma once

#include "cli/arguments.h"
#include "model/result/run_head.h"
#include "runner/skip_rules.h"
#include "scenario/case.h"
#include "worker/protocol.h"

namespace culimit {

// Changes only what the command line gave.
void apply(const CaseArguments& arguments, RunOptions& options);

// These throw InputError.
std::vector<ScenarioSource> read_known_lists(const CaseArguments& arguments);
// As --toolkit names it; none where it names none.
std::optional<Toolkit> named_toolkit(const std::string& name);

// To compile with where no GPU is open: the named one, or the first found that has NVRTC. Throws
// CannotTest where there is no NVRTC.
Toolkit compiling_toolkit(const std::string& name);

bool uses_probe(const std::vector<Scenario>& scenarios, std::string_view probe);
bool calls_users_code(const std::vector<Scenario>& scenarios);

// What a worker must load for the scenarios, or for the hunt that the options ask for.
WorkerSetup setup_for(const std::vector<Scenario>& scenarios, const RunOptions& options,
                      std::optional<Toolkit> toolkit);

// Throws InputError, also for a --filter or --require that matches no case.
std::vector<Case> choose_cases(const std::vector<Scenario>& scenarios, const DeviceFacts& facts,
                               const RunOptions& options);

// Scales the durations of the cases that can run, so that together they take that long, with the
// turns that the runs side by side take on their links. Throws InputError where no case has one.
void share_duration(std::vector<Case>& cases, const SkipRules& skip_rules, double seconds,
                    u64 runs_side_by_side);

} // namespace culimit
