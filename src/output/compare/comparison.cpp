#include "output/compare/comparison.h"

#include "output/compare/changes.h"
#include "output/compare/finding_changes.h"

namespace culimit {
namespace {

using Runs = std::vector<const RunDigest*>;

RunSet lone_run(const RunDigest& run, ChangeKind kind, std::string before, std::string after) {
    return {.runs = {&run},
            .changes = {{kind, "", run.label, std::move(before), std::move(after)}}};
}

// Its failures are shown too.
RunSet unpaired_run(const RunDigest& run, bool is_earlier, ChangeKind kind) {
    const auto change = [&](ChangeKind its_kind, const std::string& id, const std::string& own,
                            const std::string& other) {
        return Change{its_kind, id, run.label, is_earlier ? own : other, is_earlier ? other : own};
    };
    RunSet set{.runs = {&run},
               .changes = {change(kind, "", "a run", "no run of this device and toolkit")}};
    for (const auto& [id, digest] : run.cases) {
        if (digest.has_failed()) {
            set.changes.push_back(
                change(ChangeKind::unpaired_failure, id, state_text(&digest), state_text(nullptr)));
        }
    }
    return set;
}

// By device and toolkit; then, as after an upgrade of the one toolkit, by the folder's name; and,
// where the two sides share no device, as two nodes do, by model and toolkit.
std::vector<RunSet> pair_up(Runs before, Runs after, const CompareOptions& options) {
    using Match = std::function<bool(const RunDigest& old, const RunDigest& fresh)>;
    const bool shares_device =
        std::find_first_of(before.begin(), before.end(), after.begin(), after.end(),
                           [](const RunDigest* old, const RunDigest* fresh) {
                               return old->device == fresh->device;
                           }) != before.end();
    const std::array<Match, 3> ways{
        [](const RunDigest& old, const RunDigest& fresh) {
            return old.device == fresh.device && old.toolkit == fresh.toolkit;
        },
        [](const RunDigest& old, const RunDigest& fresh) {
            return fs::path(old.label).filename() == fs::path(fresh.label).filename();
        },
        [&](const RunDigest& old, const RunDigest& fresh) {
            return !shares_device && old.model == fresh.model && old.toolkit == fresh.toolkit;
        }};
    std::vector<RunSet> sets;
    for (const Match& matches : ways) {
        std::erase_if(before, [&](const RunDigest* old) {
            const auto match =
                std::find_if(after.begin(), after.end(),
                             [&](const RunDigest* fresh) { return matches(*old, *fresh); });
            if (match == after.end()) {
                return false;
            }
            sets.push_back({.runs = {old, *match}});
            after.erase(match);
            return true;
        });
    }
    for (const RunDigest* const run : before) {
        sets.push_back(unpaired_run(
            *run, true, options.allow_missing ? ChangeKind::other : ChangeKind::regression));
    }
    for (const RunDigest* const run : after) {
        sets.push_back(unpaired_run(*run, false, ChangeKind::other));
    }
    return sets;
}

// Peers are of one model and toolkit. Where no run has such a peer, all are peers.
std::vector<RunSet> fleets_of(const Runs& runs) {
    std::map<std::pair<std::string, std::string>, Runs> by_kind;
    for (const RunDigest* const run : runs) {
        by_kind[{run->model, run->toolkit}].push_back(run);
    }
    if (by_kind.size() == runs.size()) {
        return {{Arrangement::fleet, runs}};
    }
    std::vector<RunSet> sets;
    sets.reserve(by_kind.size());
    for (const auto& [kind, peers] : by_kind) {
        sets.push_back(peers.size() > 1 ? RunSet{Arrangement::fleet, peers}
                                        : lone_run(*peers.front(), ChangeKind::other, "",
                                                   "no peer of its model and toolkit"));
    }
    return sets;
}

std::vector<RunSet> arrange(const std::vector<std::vector<RunDigest>>& arguments,
                            const CompareOptions& options) {
    if (arguments.size() == 2 && arguments[0].size() + arguments[1].size() > 2) {
        return pair_up(pointers_to(arguments[0]), pointers_to(arguments[1]), options);
    }
    Runs runs;
    for (const std::vector<RunDigest>& argument : arguments) {
        const Runs own = pointers_to(argument);
        runs.insert(runs.end(), own.begin(), own.end());
    }
    if (arguments.size() == 2) {
        return {{Arrangement::sequence, runs}};
    }
    // A run that never started has no case to compare, and must not pass unseen.
    std::vector<RunSet> sets;
    std::erase_if(runs, [&](const RunDigest* run) {
        if (run->is_empty()) {
            sets.push_back(
                lone_run(*run, options.allow_missing ? ChangeKind::other : ChangeKind::regression,
                         "", "no case ran: " + run->stopped));
        }
        return run->is_empty();
    });
    if (!std::all_of(runs.begin(), runs.end(),
                     [&](const RunDigest* run) { return run->device == runs.front()->device; })) {
        const std::vector<RunSet> fleets = fleets_of(runs);
        sets.insert(sets.end(), fleets.begin(), fleets.end());
    } else if (!runs.empty()) {
        if (arguments.size() == 1) {
            sort_by_version(runs);
        }
        sets.push_back({Arrangement::sequence, runs});
    }
    return sets;
}

} // namespace

std::vector<const RunDigest*> pointers_to(const std::vector<RunDigest>& runs) {
    Runs pointers(runs.size());
    std::transform(runs.begin(), runs.end(), pointers.begin(),
                   [](const RunDigest& run) { return &run; });
    return pointers;
}

u64 Comparison::compared() const {
    u64 cases = 0;
    for (const RunSet& set : sets) {
        cases += set.compared;
    }
    return cases;
}

u64 Comparison::count(ChangeKind kind) const {
    u64 changes = 0;
    for (const RunSet& set : sets) {
        changes += static_cast<u64>(
            std::count_if(set.changes.begin(), set.changes.end(),
                          [&](const Change& change) { return change.kind == kind; }));
    }
    return changes;
}

u64 Comparison::judged_times() const {
    u64 times = 0;
    for (const RunSet& set : sets) {
        times += set.judged_times;
    }
    return times;
}

std::vector<std::string> Comparison::gaps() const {
    if (compared() == 0) {
        return {"No case gave a result on both sides."};
    }
    std::vector<std::string> found;
    for (const RunSet& set : sets) {
        if (set.runs.size() == 1) {
            continue;
        }
        for (const RunDigest* const run : set.runs) {
            if (!set.compared_runs.contains(run)) {
                found.push_back(formatted("Nothing in {} could be compared.", run->label));
            }
        }
        if (options.max_slowdown && set.judged_times + set.judged_totals == 0) {
            found.push_back(formatted("No time in {} could be judged{}.", set.runs.back()->label,
                                      set.has_hunt() ? ", since a hunt times nothing" : ""));
        }
    }
    return found;
}

int Comparison::exit_code() const {
    return count(ChangeKind::regression) != 0 ? kExitFailed
           : gaps().empty()                   ? kExitPassed
                                              : kExitCouldNotTest;
}

Comparison compare_runs(const std::vector<std::vector<RunDigest>>& arguments,
                        const CompareOptions& options) {
    Comparison comparison{arrange(arguments, options), options};
    for (RunSet& set : comparison.sets) {
        if (set.runs.size() > 1) {
            set.has_hunt() ? find_changed_findings(set) : find_changes(set, options);
        }
        if (set.runs.size() > 1 && set.arrangement == Arrangement::sequence) {
            set.faults = fault_history(set.runs);
        }
    }
    return comparison;
}

} // namespace culimit
