// What changed between runs, case by case.
#pragma once

#include "output/faults/fault_history.h"

#include <set>

namespace culimit {

struct CompareOptions {
    bool allow_missing = false;
    // As a share: 0.1 for 10%.
    std::optional<double> max_slowdown;
};

enum class ChangeKind { regression, unpaired_failure, fix, other, limit, timing, time_not_judged };

constexpr auto names_of(ChangeKind /*tag*/) {
    return std::to_array<std::string_view>(
        {"regression", "unpaired_failure", "fix", "other", "limit", "timing", "time_not_judged"});
}

struct Change {
    ChangeKind kind = ChangeKind::other;
    // Empty where a whole run is meant.
    std::string id;
    // The run in which it changed, or that differs from its peers.
    std::string run;
    std::string before;
    std::string after;
    // The case's evaluated parameters are not the same on both sides.
    bool sizes_differ = false;
    // Of a time that was not judged.
    std::string why;

    static void fields(auto& self, auto&& visit) {
        visit("kind", self.kind);
        visit("id", self.id);
        visit("run", self.run);
        visit("before", self.before);
        visit("after", self.after);
        visit("sizes_differ", self.sizes_differ);
        visit("why", self.why);
    }
};

// In the place of a case's id.
inline constexpr std::string_view kTotalTime = "the total time";

// What one case adds to a total.
struct TimeShare {
    std::string id;
    double weight = 1;
    double before_ms = 0;
    double after_ms = 0;

    double change_ms() const { return weight * (after_ms - before_ms); }

    static void fields(auto& self, auto&& visit) {
        visit("id", self.id);
        visit("weight", self.weight);
        visit("before_ms", self.before_ms);
        visit("after_ms", self.after_ms);
    }
};

// Of the cases whose times can be compared. Each counts as often as its weight says.
struct TotalTime {
    std::string run;
    u64 cases = 0;
    double before_ms = 0;
    double after_ms = 0;
    // The rest is for cases with weights: the change that noise could make, the calls that are in
    // the total and those that are not, and the cases that changed it most.
    std::optional<double> noise_ms;
    std::optional<double> calls;
    std::optional<double> calls_left_out;
    std::vector<TimeShare> largest_changes;

    static void fields(auto& self, auto&& visit) {
        visit("run", self.run);
        visit("cases", self.cases);
        visit("before_ms", self.before_ms);
        visit("after_ms", self.after_ms);
        visit("noise_ms", self.noise_ms);
        visit("calls", self.calls);
        visit("calls_left_out", self.calls_left_out);
        visit("largest_changes", self.largest_changes);
    }
};

// In a sequence each run is held against the one before it; in a fleet, against most of its peers.
enum class Arrangement { sequence, fleet };

constexpr auto names_of(Arrangement /*tag*/) {
    return std::to_array<std::string_view>({"sequence", "fleet"});
}

struct RunSet {
    Arrangement arrangement = Arrangement::sequence;
    std::vector<const RunDigest*> runs;
    std::vector<Change> changes;
    // Cases that ran on both sides of some pair, and those among them of other sizes.
    u64 compared = 0;
    std::vector<std::string> resized;
    std::vector<std::string_view> compared_ids;
    // Those that were in a pair of which something could be compared.
    std::set<const RunDigest*> compared_runs;
    // Times that were held against a limit, once for each pair.
    u64 judged_times = 0;
    u64 judged_totals = 0;
    std::vector<TotalTime> totals;
    // Of a sequence.
    FaultHistory faults;

    bool has_hunt() const {
        return std::any_of(runs.begin(), runs.end(),
                           [](const RunDigest* run) { return run->hunt.has_value(); });
    }
};

struct Comparison {
    std::vector<RunSet> sets;
    CompareOptions options;

    u64 compared() const;
    u64 count(ChangeKind kind) const;
    u64 judged_times() const;
    // What it was asked to compare and could not, as sentences.
    std::vector<std::string> gaps() const;
    int exit_code() const;
};

// Each argument of the command gives a list of runs. The result points into them.
Comparison compare_runs(const std::vector<std::vector<RunDigest>>& arguments,
                        const CompareOptions& options);

std::vector<const RunDigest*> pointers_to(const std::vector<RunDigest>& runs);

// "pass", "fail (wrong_result)" or "missing". Null is a case that the run lacks.
std::string state_text(const CaseDigest* digest);
const CaseDigest* case_in(const RunDigest& run, const std::string& id);

} // namespace culimit
