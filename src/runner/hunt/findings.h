// Turns the failures of a hunt into findings, one for each cause.
#pragma once

#include "runner/hunt/investigation.h"

namespace culimit {

// Counts the failure with the finding of its cause. Where there is none yet, it is investigated,
// and the new finding is given.
std::optional<Finding> file_failure(Tried failure, Tester& tester, Recorder& recorder);

} // namespace culimit
