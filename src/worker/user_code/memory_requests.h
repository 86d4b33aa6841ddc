// Tells code that ran out of memory from code that asked for a size which had overflowed. Neither
// std::bad_alloc nor CUDA's error says how much was asked for.
#pragma once

#include "support/shared_library.h"
#include "worker/device.h"

namespace culimit {

// From now on, of that object and of the C++ and CUDA runtimes that it uses.
void watch_memory_requests(const SharedLibrary& library);

void forget_memory_requests();

// For a request that the caller has learnt of in another way.
void note_memory_request(double bytes);

// Throws a refusal in place of a lack of memory, if no machine could have met one of the requests.
void require_honest_requests(const DeviceError& error);

} // namespace culimit
