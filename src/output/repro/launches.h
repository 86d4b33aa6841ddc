// Launches of kernels, as C++.
#pragma once

#include "output/repro/listing.h"

namespace culimit {

// It waits for the kernel.
void print_launch(const Launch& launch, Listing& listing);
void print_host_call(const HostCall& call, Listing& listing);

// Of a built-in kernel, with its arguments as text. It does not wait.
void print_launch(const KernelLaunch& launch, const std::vector<std::string>& arguments,
                  Listing& listing);

} // namespace culimit
