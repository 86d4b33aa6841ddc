// The host, as a report records it.
#pragma once

#include "model/result/environment.h"

namespace culimit {

HostInfo describe_host();

// The environment variables that bear on CUDA, and no others: the rest may hold secrets.
Named<std::string> cuda_variables();

} // namespace culimit
