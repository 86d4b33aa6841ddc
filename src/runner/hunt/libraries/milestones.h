// The values at which a call's stretched parameter crosses each threshold.
#pragma once

#include "runner/hunt/libraries/call.h"

namespace culimit {

struct Milestone {
    // The least that is past the threshold.
    i64 value;
    // Such as "B spans".
    std::string subject;
    Threshold threshold;
};

// The likeliest causes first.
std::vector<Milestone> milestones_of(const Call& stretched, const Plan& plan,
                                     const DeviceFacts& facts);

} // namespace culimit
