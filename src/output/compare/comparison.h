// What changed between runs, case by case.
#pragma once

#include "output/faults/fault_history.h"

namespace culimit {

struct CompareOptions {
    bool allow_missing = false;
    // As a share: 0.1 for 10%.
    std::optional<double> max_slowdown;
};

enum class ChangeKind { regression, unpaired_failure, fix, other, limit, timing };

constexpr auto names_of(ChangeKind /*tag*/) {
    return std::to_array<std::string_view>(
        {"regression", "unpaired_failure", "fix", "other", "limit", "timing"});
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

    static void fields(auto& self, auto&& visit) {
        visit("kind", self.kind);
        visit("id", self.id);
        visit("run", self.run);
        visit("before", self.before);
        visit("after", self.after);
        visit("sizes_differ", self.sizes_differ);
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
    // Of a sequence.
    FaultHistory faults;

    bool has_hunt() const {
        return std::any_of(runs.begin(), runs.end(),
                           [](const RunDigest* run) { return run->hunt.has_value(); });
    }
};

struct Comparison {
    std::vector<RunSet> sets;

    u64 compared() const;
    u64 count(ChangeKind kind) const;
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
