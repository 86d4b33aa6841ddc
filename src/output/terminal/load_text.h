// Sustained loads, telemetry and the table of limits, in words.
#pragma once

#include "model/result/report.h"
#include "output/formats/document.h"
#include "worker/breadcrumb.h"

namespace culimit {

// "64 C, 698 W, 717 TFLOP/s, 0 errors".
std::string live_text(const std::optional<Point>& now, const LoadProgress& load,
                      u64 earlier_errors);

// A row for each load that took a second or more, or much of the memory.
Table load_table(const std::vector<Result>& results);

Table limits_as_table(const Report& report);

// Empty for a run that has no telemetry.
std::vector<std::string> telemetry_lines(const std::optional<Telemetry>& telemetry);

} // namespace culimit
