// Which version most of a fleet has. Each GPU, or each node, votes once.
#pragma once

#include "support/text.h"

#include <map>

namespace culimit {

template <class Value> struct Votes {
    std::map<Value, u64> counts;
    u64 total = 0;

    void add(const Value& value) {
        if (value != Value{}) {
            ++counts[value];
            ++total;
        }
    }

    // The commonest, and of several the highest.
    std::pair<Value, u64> leader() const {
        std::pair<Value, u64> best{};
        for (const auto& entry : counts) {
            best = entry.second >= best.second ? std::pair<Value, u64>(entry) : best;
        }
        return best;
    }

    bool has_majority() const { return 2 * leader().second > total; }
};

// Such as "driver 570.86, where 63 of 64 nodes have 580.65"; empty where it is not the odd one.
inline std::string odd_vote(const Votes<std::string>& votes, const std::string& own,
                            std::string_view what, std::string_view noun) {
    const auto [usual, count] = votes.leader();
    return !own.empty() && own != usual && votes.has_majority()
               ? formatted("{} {}, where {} of {} have {}", what, own, with_commas(count),
                           counted(votes.total, noun), usual)
               : "";
}

inline void note_if_mixed(std::vector<std::string>& notes, const Votes<std::string>& votes,
                          std::string_view what) {
    std::vector<std::string> parts;
    parts.reserve(votes.counts.size());
    for (const auto& [value, count] : votes.counts) {
        parts.push_back(formatted("{} on {}", value, with_commas(count)));
    }
    if (votes.total != 0 && !votes.has_majority()) {
        notes.push_back(formatted("No {} is on most of them: {}.", what, joined(parts, ", ")));
    }
}

} // namespace culimit
