// The host, as a report records it.
#pragma once

#include "model/result/environment.h"

namespace culimit {

// `name` stands for its host name, unless it is empty.
HostInfo describe_host(const std::string& name = {});

// The environment variables that bear on CUDA, and no others: the rest may hold secrets.
Named<std::string> cuda_variables();

} // namespace culimit
