// The text of one fault's bug filing.
#pragma once

#include "model/plan/plan.h"
#include "output/bundle/verification.h"
#include "output/faults/fault_history.h"
#include "output/faults/run_faults.h"

namespace culimit {

struct IssueFacts {
    const Report& report;
    std::string title;
    // The failure, and how many cases went wrong in that way.
    FailureGroup group;
    // Each of these three may be null.
    const KnownFault* entry;
    const Plan* plan;
    const FaultRow* row;
    // The stacks that `row` is about.
    const std::vector<TestedStack>& stacks;
    // How to reproduce it, and how that fared.
    Verbatim commands;
    Verification verification;
};

Document issue_of(const IssueFacts& facts);

} // namespace culimit
