// Skipped cases by their cause, with the swept values that went untested.
#pragma once

#include "model/result/result.h"
#include "scenario/case.h"

namespace culimit {

// `results` has an entry for each of `cases`.
std::vector<std::string> skip_lines(const std::vector<Case>& cases,
                                    const std::vector<Result>& results);

} // namespace culimit
