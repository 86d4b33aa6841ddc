// Reads compute-sanitizer's log.
#pragma once

#include "model/result/sanitizer_report.h"

namespace culimit {

// Fills in the errors, findings and problems. It tells false positives apart only `for_cublas`.
SanitizerReport read_sanitizer_log(SanitizerTool tool, const std::string& log, bool for_cublas);

} // namespace culimit
