// Whether a run may be resumed with another head.
#pragma once

#include "model/result/run_head.h"

namespace culimit {

// Where two heads differ in what a run tests, such as "seed was 1 and is now 2".
std::vector<std::string> differences(const RunHead& then, const RunHead& now);

} // namespace culimit
