// What a hunt of operators found and left untested, in words.
#pragma once

#include "model/result/report.h"
#include "output/formats/document.h"

namespace culimit {

std::vector<std::string> operator_finding_lines(const Finding& finding);
// Each operator that was not tested, or not wholly, with the reason.
std::vector<std::string> operator_gap_lines(const Report& report);
// The operators that refuse some sizes cleanly.
std::vector<std::string> operator_limit_lines(const Report& report);
Table operators_table(const HuntRecord& hunt);

} // namespace culimit
