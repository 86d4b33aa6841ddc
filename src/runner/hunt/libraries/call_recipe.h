// A call of a routine, as the engine of a hunt sees it.
#pragma once

#include "runner/hunt/candidate.h"
#include "runner/hunt/libraries/call.h"

namespace culimit {

class CallRecipe final : public Recipe {
public:
    // `is_known_legal` says that the library has taken it without its stretch.
    explicit CallRecipe(Call call, bool is_known_legal = false)
        : call_(std::move(call)), is_known_legal_(is_known_legal) {}

    const Call& call() const { return call_; }

    std::optional<Candidate> make(const DeviceFacts& facts) const override;
    Profile profile(const Candidate& candidate) const override;
    std::vector<Recipes> smaller_forms() const override;
    Recipes neighbours() const override;
    std::string title(const Investigation& found, const DeviceFacts& facts) const override;
    Named<Recipes> peculiarities() const override;
    RecipePtr unstretched() const override;
    std::optional<Dial> dial(const Candidate& candidate, const DeviceFacts& facts) const override;
    Recipes dense_forms(const Candidate& candidate) const override;

private:
    RecipePtr with(std::size_t position, Pick pick) const;

    Call call_;
    bool is_known_legal_;
};

Candidate candidate_of(Call call, PlannedCall planned, bool is_known_legal = false);

} // namespace culimit
