#pragma once

#include "runner/hunt/candidate.h"
#include "runner/hunt/libraries/call.h"

namespace culimit {

// Such as "cublasGemmEx_64 f32, n=1: wrong results once B spans 2^31 elements".
std::string finding_title(const Call& call, const Investigation& found, const DeviceFacts& facts);

} // namespace culimit
