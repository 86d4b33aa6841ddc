// Halves a case's range down to adjacent values, one right and one not.
#pragma once

#include "model/result/result.h"
#include "runner/attempts.h"

namespace culimit {

Result run_search(const Case& searching, Attempts& attempts, const DeviceFacts& facts);

} // namespace culimit
