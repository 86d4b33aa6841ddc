#include "runner/hunt/corpus.h"

namespace culimit {

void Corpus::offer(const Candidate& candidate, Dice& dice) {
    const auto [found, is_first] =
        entries_by_identity_.emplace(candidate.profile.identity, entries_.size());
    const double seconds = candidate.profile.cost.seconds;
    const auto plain = [&] {
        const RecipePtr unstretched = candidate.recipe->unstretched();
        return unstretched ? unstretched : candidate.recipe;
    };
    if (!is_first) {
        // A quicker one is kept, and now and then any other, so that a kernel meets many shapes.
        Entry& kept = entries_[found->second];
        if (++kept.visits; seconds < kept.seconds || dice.chance(10)) {
            kept = {plain(), seconds, kept.visits};
        }
        return;
    }
    kernels_.insert(candidate.preview.kernels.begin(), candidate.preview.kernels.end());
    Named<Family>& families = entry_named(stocks_, candidate.profile.stock);
    entry_named(families, families_text(candidate.preview.kernel_text()))
        .push_back(entries_.size());
    entries_.push_back({plain(), seconds});
}

RecipePtr Corpus::rare_recipe(Dice& dice) {
    constexpr int kRivals = 4;
    // The more kernels the large families have, the more the small ones need turns of their own.
    constexpr u64 kLargeCorpus = 8000;
    const Family* family = nullptr;
    if (dice.chance(15 + 45 * std::min<u64>(entries_.size(), kLargeCorpus) / kLargeCorpus)) {
        const Named<Family>& families = dice.one_of(stocks_).second;
        family = &dice.one_of(families).second;
    }
    Entry* rarest = nullptr;
    for (int rival = 0; rival < kRivals; ++rival) {
        Entry& entry =
            entries_[family != nullptr ? dice.one_of(*family) : dice.below(entries_.size())];
        rarest = rarest == nullptr || entry.visits < rarest->visits ? &entry : rarest;
    }
    ++rarest->visits;
    return rarest->recipe;
}

} // namespace culimit
