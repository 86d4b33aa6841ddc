#include "output/faults/fault_history.h"

#include "model/operators/declaration.h"

#include <set>

namespace culimit {
namespace {

// In the order in which they are tried as the names of stacks.
std::vector<std::string_view> parts_of_stack() {
    std::vector<std::string_view> parts{"compiler"};
    std::ranges::copy_if(names_of_each(all_libraries()), std::back_inserter(parts),
                         [](std::string_view name) { return name != "nvrtc"; });
    parts.insert(parts.end(), kFrameworks.begin(), kFrameworks.end());
    parts.insert(parts.end(), {"driver", "device"});
    return parts;
}

// A run tells the versions of only those libraries that it loaded.
bool belongs_to(const TestedStack& stack, const RunDigest& run) {
    const TestedStack alone{"", {&run}};
    return std::ranges::all_of(parts_of_stack(), [&](std::string_view part) {
        const std::string ours = stack.version_of(part);
        const std::string its = alone.version_of(part);
        return ours.empty() || its.empty() || ours == its;
    });
}

// "NVRTC 13.0.88" is of CUDA 13.0.
std::string release_of(const TestedStack& stack) {
    constexpr std::string_view kNvrtc = "NVRTC ";
    const std::string& compiler = stack.runs.front()->toolkit;
    return compiler.starts_with(kNvrtc)
               ? "CUDA " + compiler.substr(kNvrtc.size(), compiler.rfind('.') - kNvrtc.size())
               : "";
}

void name_stacks(std::vector<TestedStack>& stacks) {
    const auto name_by = [&](const auto& name_of_stack) {
        std::set<std::string> names;
        for (TestedStack& stack : stacks) {
            names.insert(stack.name = name_of_stack(stack));
        }
        return names.size() == stacks.size() && !names.contains("");
    };
    if (name_by(release_of)) {
        return;
    }
    for (const std::string_view part : parts_of_stack()) {
        if (name_by([&](const TestedStack& stack) {
                const std::string version = stack.version_of(part);
                return (contains(names_of_each(all_libraries()), part) ||
                        contains(kFrameworks, part)) &&
                               !version.empty()
                           ? formatted("{} {}", part, version)
                           : version;
            })) {
            return;
        }
    }
    name_by([](const TestedStack& stack) { return stack.runs.front()->label; });
}

// Gathers the runs' faults into rows, each with the calls that showed it.
class Rows {
public:
    void add(const FaultDigest& fault) {
        // A hunt's finding has another key when it is replayed. No other may join a known fault.
        const auto is_its_row = [&](const Entry& entry) {
            return contains(entry.row.keys, fault.key) ||
                   (!fault.is_known && !entry.row.is_known && fault.outcome == entry.outcome &&
                    std::ranges::any_of(fault.calls,
                                        [&](u64 call) { return entry.calls.contains(call); }));
        };
        const auto found = std::ranges::find_if(entries, is_its_row);
        Entry& entry =
            found != entries.end()
                ? *found
                : entries.emplace_back(Entry{
                      {fault.is_known ? fault.key : fault.title, fault.is_known}, fault.outcome});
        add_missing(entry.row.keys, {fault.key});
        entry.calls.insert(fault.calls.begin(), fault.calls.end());
    }

    struct Entry {
        FaultRow row;
        Outcome outcome;
        std::set<u64> calls;

        Presence presence_in(const TestedStack& stack) const {
            bool was_right = false;
            for (const RunDigest* const run : stack.runs) {
                if (std::ranges::any_of(run->faults, [&](const FaultDigest& one) {
                        return contains(row.keys, one.key);
                    })) {
                    return Presence::present;
                }
                was_right |= std::ranges::any_of(calls, [&](u64 call) {
                    return std::ranges::binary_search(run->right_calls, call);
                });
            }
            return was_right ? Presence::absent : Presence::not_tested;
        }
    };

    std::vector<Entry> entries;
};

bool share_right_call(const TestedStack& one, const TestedStack& other) {
    for (const RunDigest* const ours : one.runs) {
        for (const RunDigest* const theirs : other.runs) {
            if (std::ranges::any_of(ours->right_calls, [&](u64 call) {
                    return std::ranges::binary_search(theirs->right_calls, call);
                })) {
                return true;
            }
        }
    }
    return false;
}

void tell_history(FaultRow& row, const std::vector<TestedStack>& stacks) {
    std::vector<std::string> events;
    std::optional<Presence> before;
    for (std::size_t at = 0; at < stacks.size(); ++at) {
        const Presence now = row.presence[at];
        if (now == Presence::not_tested) {
            continue;
        }
        if (before && now != before) {
            row.is_regression |= now == Presence::present;
            events.push_back(formatted("{} in {}", now == Presence::present ? "regression" : "gone",
                                       stacks[at].name));
        }
        before = now;
    }
    const bool is_old = std::ranges::count(row.presence, Presence::present) > 1;
    row.history = !events.empty() ? joined(events, ", ")
                  : is_old        ? "old fault"
                                  : "tested in one only";
}

} // namespace

std::string TestedStack::version_of(std::string_view part) const {
    for (const RunDigest* const run : runs) {
        if (const std::string* const version = find_named(run->environment, part);
            version != nullptr && !version->empty()) {
            return *version;
        }
    }
    return {};
}

std::vector<std::string> FaultHistory::gaps() const {
    if (stacks.size() < 2) {
        return {"The runs are not of two versions."};
    }
    const auto share_a_test = [&](std::size_t one, std::size_t other) {
        return std::ranges::any_of(rows,
                                   [&](const FaultRow& row) {
                                       return row.presence[one] != Presence::not_tested &&
                                              row.presence[other] != Presence::not_tested;
                                   }) ||
               share_right_call(stacks[one], stacks[other]);
    };
    std::vector<std::string> found;
    for (std::size_t one = 0; one < stacks.size(); ++one) {
        bool is_compared = false;
        for (std::size_t other = 0; other < stacks.size() && !is_compared; ++other) {
            is_compared = other != one && share_a_test(one, other);
        }
        if (!is_compared) {
            found.push_back(formatted("No call of {} ran in another version.", stacks[one].name));
        }
    }
    return found;
}

Table FaultHistory::table() const {
    Table made{{"Fault"}};
    for (const TestedStack& stack : stacks) {
        made.header.push_back(stack.name);
    }
    made.header.emplace_back("History");
    for (const FaultRow& fault : rows) {
        Row& row = made.rows.emplace_back(Row{fault.name});
        for (const Presence presence : fault.presence) {
            row.emplace_back(name_of(presence));
        }
        row.push_back(fault.history);
    }
    return made;
}

Table FaultHistory::versions() const {
    Table made{{"Part"}};
    for (const TestedStack& stack : stacks) {
        made.header.push_back(stack.name);
    }
    for (const std::string_view part : parts_of_stack()) {
        Row row{std::string(part)};
        for (const TestedStack& stack : stacks) {
            row.push_back(stack.version_of(part));
        }
        if (!std::all_of(row.begin() + 1, row.end(), std::mem_fn(&std::string::empty))) {
            made.rows.push_back(std::move(row));
        }
    }
    return made;
}

FaultHistory fault_history(const std::vector<const RunDigest*>& runs) {
    FaultHistory history;
    Rows rows;
    for (const RunDigest* const run : runs) {
        const auto own = std::ranges::find_if(
            history.stacks, [&](const TestedStack& stack) { return belongs_to(stack, *run); });
        (own != history.stacks.end() ? *own : history.stacks.emplace_back()).runs.push_back(run);
        for (const FaultDigest& fault : run->faults) {
            rows.add(fault);
        }
    }
    name_stacks(history.stacks);
    for (Rows::Entry& entry : rows.entries) {
        for (const TestedStack& stack : history.stacks) {
            entry.row.presence.push_back(entry.presence_in(stack));
        }
        tell_history(entry.row, history.stacks);
        history.rows.push_back(std::move(entry.row));
    }
    // What needs attention comes first.
    std::ranges::sort(history.rows, {}, [](const FaultRow& row) {
        return std::tuple(!row.is_regression, row.is_known, row.name);
    });
    return history;
}

} // namespace culimit
