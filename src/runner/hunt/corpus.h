// One recipe for each set of kernels that a target has reached, to draw further ones from.
#pragma once

#include "runner/hunt/candidate.h"
#include "support/dice.h"

#include <unordered_map>
#include <unordered_set>

namespace culimit {

class Corpus {
public:
    std::size_t size() const { return entries_.size(); }
    // A set may be new although each of its kernels is in another.
    std::size_t kernels() const { return kernels_.size(); }

    // Takes note of a candidate that was not refused.
    void offer(const Candidate& candidate, Dice& dice);
    // That of a kernel that has had little attention.
    RecipePtr rare_recipe(Dice& dice);

private:
    struct Entry {
        RecipePtr recipe;
        double seconds;
        u64 visits = 0;
    };

    // Positions in `entries_`.
    using Family = std::vector<std::size_t>;

    std::vector<Entry> entries_;
    std::unordered_map<std::string, std::size_t> entries_by_identity_;
    std::unordered_set<std::string> kernels_;
    // By stock and name. One family has thousands of kernels, and others a few.
    Named<Named<Family>> stocks_;
};

} // namespace culimit
