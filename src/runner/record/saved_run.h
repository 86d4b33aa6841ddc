// Reads runs back from their folders.
#pragma once

#include "model/result/report.h"
#include "support/files.h"

namespace culimit {

struct RunsBelow {
    // In the order of version numbers.
    std::vector<fs::path> reports;
    // Those that cannot be listed, and why.
    Named<std::string> closed_folders;
};

// In a folder and at any depth below it, below other runs too.
RunsBelow runs_below(const fs::path& top);

// A RUN is a run's folder, its report, or a folder of runs. Gives the path of each report, in the
// order of version numbers.
std::vector<fs::path> reports_in(const std::string& run);
// The same, but throws InputError where there is none.
std::vector<fs::path> reports_named(const std::string& run);
// The same where one run is meant.
fs::path one_report_named(const std::string& run);

// The journal makes up what the report of a killed run lacks, and stands in for a report that is
// cut short. Throws InputError.
Report load_report(const fs::path& file);

// Of a run that stopped before its first case, as for lack of a GPU. Its folder can be used again.
std::optional<RunHead> head_of_unbegun_run(const fs::path& folder);

// Of the RUN that --baseline names; none where that is empty. Throws InputError.
std::optional<Baseline> read_baseline(const std::string& run);

// The case with this id, or the one that a pattern matches. Throws InputError.
const Result& find_case(const Report& report, const std::string& id);

// The parts of a report that its journal lacks: its time, its telemetry, and what a hunt left out.
// None where the report is missing or damaged, since a run resumes from its journal alone.
Report parts_beside_journal(const fs::path& file);

} // namespace culimit
