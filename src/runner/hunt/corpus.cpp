#include "runner/hunt/corpus.h"

namespace culimit {

void Corpus::offer(const Candidate& candidate, CallDrawer& drawer) {
    const auto [found, is_first] =
        entries_by_identity_.emplace(candidate.identity(), entries_.size());
    const double seconds = candidate.estimated_seconds();
    if (!is_first) {
        // A quicker call is kept, and now and then any other, so that a kernel meets many shapes.
        Entry& kept = entries_[found->second];
        if (++kept.visits; seconds < kept.seconds || drawer.chance(10)) {
            kept = {candidate.call.unstretched(), seconds, kept.visits};
        }
        return;
    }
    const std::string group =
        formatted("{} {}", name_of(candidate.planned.plan.buffers.front().type),
                  joined(families_in(candidate.preview.kernel_text()), kKernelSeparator));
    const std::size_t position = groups_by_name_.emplace(group, groups_.size()).first->second;
    groups_.resize(groups_by_name_.size());
    groups_[position].push_back(entries_.size());
    entries_.push_back({candidate.call.unstretched(), seconds});
}

Call Corpus::rare_call(CallDrawer& drawer) {
    constexpr int kRivals = 4;
    const std::vector<std::size_t>* group = nullptr;
    if (drawer.chance(30)) {
        // The larger of two, since a group of one kernel is soon done with.
        const auto& one = groups_[drawer.below(groups_.size())];
        const auto& other = groups_[drawer.below(groups_.size())];
        group = one.size() > other.size() ? &one : &other;
    }
    Entry* rarest = nullptr;
    for (int rival = 0; rival < kRivals; ++rival) {
        Entry& entry = entries_[group != nullptr ? (*group)[drawer.below(group->size())]
                                                 : drawer.below(entries_.size())];
        rarest = rarest == nullptr || entry.visits < rarest->visits ? &entry : rarest;
    }
    ++rarest->visits;
    return rarest->call;
}

} // namespace culimit
