// A report as the text of report.json.
#pragma once

#include "model/result/report.h"

namespace culimit {

// One case a line, so that grep and diff are of use.
std::string report_text(const Report& report);

} // namespace culimit
