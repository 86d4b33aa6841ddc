// The nodes and GPUs of a fleet that are not good.
#pragma once

#include "output/fleet/fleet.h"

namespace culimit {

struct Trouble {
    std::string node;
    // Null where it is the node's own.
    const FleetGpu* gpu;
    Assessment assessment;
};

// The worst first.
std::vector<Trouble> troubles_of(const Fleet& fleet);

} // namespace culimit
