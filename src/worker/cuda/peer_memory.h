// Memory in a context of its own, on another GPU or on the same one.
#pragma once

#include "worker/cuda/driver.h"

namespace culimit {

// `own` is the current context, on `own_device`, and is so again afterwards. Where the other GPU
// fails, the memory has only its error.
FarMemory allocate_on_peer(int ordinal, u64 bytes, CUcontext own, CUdevice own_device);

} // namespace culimit
