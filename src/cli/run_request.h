// The runs that one `culimit run` asks for: one for each device and toolkit.
#pragma once

#include "cli/arguments.h"
#include "runner/record/journal.h"
#include "scenario/known/known_fault.h"
#include "worker/toolkit/toolkit.h"

namespace culimit {

struct RunRequest {
    // All but the environment.
    RunHead head;
    std::vector<Scenario> scenarios;
    std::vector<KnownFault> known_faults;
    // With none, the worker finds one.
    std::optional<Toolkit> toolkit;
    // Empty where it is to be named after the device.
    fs::path folder;
    // What --out names, where that holds several runs.
    fs::path parent;
    // Where a run is resumed: its journal, already locked, and what that holds.
    std::optional<Journal> journal;
    JournalContent earlier;
    // How much longer a resumed hunt goes on. With none, for the rest of its budget.
    std::optional<double> further_budget_s;
    // Where runs on other GPUs go on beside it: the file that they all lock.
    fs::path shared_lock;
    // With this one.
    u64 runs_side_by_side = 1;
};

inline constexpr std::string_view kAllDevices = "all";

// Finds every mistake that needs no device. `find_gpus` gives the UUIDs for --device all.
// Throws InputError.
std::vector<RunRequest>
make_requests(const RunArguments& arguments,
              const std::function<std::vector<std::string>()>& find_gpus = {});

} // namespace culimit
