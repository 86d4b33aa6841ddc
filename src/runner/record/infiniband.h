#pragma once

#include "model/result/host_records.h"

#include <vector>

namespace culimit {

// From /sys, or from where CULIMIT_SYSFS says that it is mounted. Ethernet ports are left out.
std::vector<InfinibandPort> read_infiniband_ports();

} // namespace culimit
