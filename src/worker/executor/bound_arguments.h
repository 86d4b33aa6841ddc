// The arguments of a launch or a call, with the addresses of its buffers filled in.
#pragma once

#include "model/plan/plan.h"
#include "worker/checks/checker.h"

namespace culimit {

class BoundArguments {
public:
    BoundArguments(const std::vector<LaunchArgument>& arguments,
                   const std::vector<Allocation>& allocations, Checker& checker);

    // Of each in turn.
    std::vector<void*> addresses();

    using Value = std::variant<u8*, Pattern, u64, u32, bool, std::vector<u8>>;

private:
    std::vector<Value> values_;
};

} // namespace culimit
