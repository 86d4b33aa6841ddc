// Turns the failures of a hunt into findings, one for each cause.
#pragma once

#include "runner/hunt/investigation.h"

namespace culimit {

// Counts the first of the tester's unfiled failures with the finding of its cause. Where there is
// none yet, it is investigated, and the new finding is given.
std::optional<Finding> file_failure(const Filing& filing, Tester& tester, Recorder& recorder);

} // namespace culimit
