// report.json, and the exit code that goes with it.
#pragma once

#include "model/result/hunt_record.h"
#include "model/result/result.h"
#include "model/result/run_head.h"
#include "model/result/telemetry.h"

namespace culimit {

inline constexpr std::string_view kReportFile = "report.json";
inline constexpr std::string_view kReportPageFile = "report.html";

// How a run ended, or how it stands.
struct Ending {
    // Why it did not reach every case; empty where it did.
    std::string stopped;
    int signal = 0;
    bool could_not_test = false;
    double wall_s = 0;
    // False in the reports that are written on the way.
    bool final = true;
    // It is no part of wall_s.
    double suspended_s = 0;
};

struct Report {
    RunHead head;
    // Every case in order, those not reached too.
    std::vector<Result> cases;
    Ending ending;
    std::vector<KnownFaultCount> known_faults;
    // Of a GPU.
    std::optional<Telemetry> telemetry;
    std::optional<HuntRecord> hunt;

    Summary summary() const;
    bool has_failed_case() const;
    // Whether the case is of a built-in scenario.
    bool is_shipped(const Result& result) const;
    // The skipped cases that --require names.
    std::vector<const Result*> missing_required() const;
    int exit_code() const;
};

// Of two runs' exit codes, the one that stands for both.
int worse_exit_code(int left, int right);

} // namespace culimit
