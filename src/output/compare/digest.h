// As much of a run as a comparison needs, so that hundreds fit in memory.
#pragma once

#include "model/result/result.h"
#include "support/files.h"

#include <map>

namespace culimit {

struct TimeDigest {
    double median_ms = 0;
    // The standard error of that.
    double error_ms = 0;
    bool is_warm = true;
    bool has_random_factors = false;
    // What held the clocks down while it was timed.
    std::string throttled;
    // Where it was timed with its operands in several places.
    std::optional<double> best_place_ms;

    bool is_held_back_unlike(const TimeDigest& other) const {
        return !throttled.empty() && throttled != other.throttled;
    }
};

struct CaseDigest {
    Verdict verdict;
    Outcome outcome;
    // Cases that the run did not reach count as missing.
    bool reached;
    bool is_unsupported;
    // Of its evaluated parameters.
    u64 params_hash;
    u64 bytes;
    std::optional<i64> last_ok;
    std::optional<TimeDigest> time;
    std::optional<double> weight;

    bool has_failed() const { return verdict == Verdict::fail || verdict == Verdict::error; }
};

struct FindingDigest {
    std::string title;
    Symptom symptom;
    std::vector<std::string> families;
};

struct HuntDigest {
    std::vector<FindingDigest> findings;
    // Those of which a case ran.
    std::vector<std::string> routines;
    u64 cases = 0;
};

struct FaultDigest {
    // It is the same in every run that shows the bug.
    std::string key;
    bool is_known;
    std::string title;
    Outcome outcome;
    // A hash of each call that showed it.
    std::vector<u64> calls;
};

struct RunDigest {
    // Its folder.
    std::string label;
    // Which device it is, and which model.
    std::string device;
    std::string model;
    std::string toolkit;
    Named<std::string> environment;
    std::string started;
    // For runs that started in the same second.
    fs::file_time_type saved;
    // Why it is incomplete.
    std::string stopped;
    // A hunt has none, since two hunts seldom run the same case.
    std::map<std::string, CaseDigest> cases;
    std::optional<HuntDigest> hunt;
    std::vector<FaultDigest> faults;
    // The hashes of the calls that passed, in rising order.
    std::vector<u64> right_calls;

    bool is_empty() const { return hunt ? hunt->cases == 0 : cases.empty(); }
};

// Reads the reports side by side. Throws InputError.
std::vector<RunDigest> digest_reports(const std::vector<fs::path>& files);

// By the versions of their compilers, libraries and drivers, and then by time.
void sort_by_version(std::vector<const RunDigest*>& runs);

} // namespace culimit
