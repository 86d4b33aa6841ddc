// What a reader must know before trusting a run's passes.
#pragma once

#include "model/result/report.h"

namespace culimit {

// Such as "37 passed, 2 failed". Where most cases were skipped, it says that first.
std::string describe_results(const Report& report);

// A sentence for each.
std::vector<std::string> caveats_of(const Report& report);

} // namespace culimit
