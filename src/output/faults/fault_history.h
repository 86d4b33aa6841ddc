// Which faults each of several stacks has.
#pragma once

#include "output/compare/digest.h"
#include "output/formats/document.h"

namespace culimit {

// A fault is absent only where a call that showed it elsewhere ran, and was right.
enum class Presence { present, absent, not_tested };

constexpr auto names_of(Presence /*tag*/) {
    return std::to_array<std::string_view>({"present", "absent", "not tested"});
}

// The runs of one model of device, one driver and one set of libraries.
struct TestedStack {
    std::string name;
    std::vector<const RunDigest*> runs;

    // Of a part of the environment; empty where no run tells it.
    std::string version_of(std::string_view part) const;
};

struct FaultRow {
    // Its name, or its title where it is not listed.
    std::string name;
    bool is_known = false;
    // Those of the runs' faults that it stands for.
    std::vector<std::string> keys;
    // For each stack.
    std::vector<Presence> presence;
    // Whether it is present in a stack after one from which it is absent.
    bool is_regression = false;
    // Such as "gone in CUDA 13.5".
    std::string history;
};

struct FaultHistory {
    // In the order of their first runs.
    std::vector<TestedStack> stacks;
    std::vector<FaultRow> rows;

    u64 regressions() const {
        return static_cast<u64>(std::ranges::count(rows, true, &FaultRow::is_regression));
    }
    // Which stacks could not be compared with any other, as sentences.
    std::vector<std::string> gaps() const;
    Table table() const;
    // The libraries of each stack.
    Table versions() const;
};

FaultHistory fault_history(const std::vector<const RunDigest*>& runs);

} // namespace culimit
