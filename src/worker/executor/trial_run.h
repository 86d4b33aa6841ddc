// Runs a trial of the compiler, and reads its results.
#pragma once

#include "model/compiler/pairs/trial_program.h"
#include "model/result/observation.h"
#include "worker/device.h"

namespace culimit {

struct TrialMemory {
    u8* operands;
    u8* defined;
    u8* results;
};

void launch_trial(const TrialProgram& program, TrialMemory memory, Device& device, Module& module);

// What is wrong with the results, if anything.
std::optional<Observation> examine_trial(const TrialProgram& program,
                                         const std::vector<u64>& results);

} // namespace culimit
