// Reads runs back from their folders.
#pragma once

#include "model/result/report.h"
#include "support/files.h"

namespace culimit {

// A RUN is a run's folder, its report, or a folder of runs. Gives the path of each report, in the
// order of version numbers. Throws InputError where there is none.
std::vector<fs::path> reports_named(const std::string& run);
// The same where one run is meant.
fs::path one_report_named(const std::string& run);

// For a run that was killed, its journal makes up what the report lacks. Throws InputError.
Report load_report(const fs::path& file);

// The case with this id, or the one that a pattern matches. Throws InputError.
const Result& find_case(const Report& report, const std::string& id);

// The one part of a report that its journal lacks. None where the report is missing or damaged,
// since a run resumes from its journal alone.
std::optional<Telemetry> stored_telemetry(const fs::path& file);

} // namespace culimit
