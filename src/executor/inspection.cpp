#include "executor/inspection.h"

#include "executor/census.h"

namespace culimit {

void Inspection::run_queued(Checker& checker) {
    const std::vector<Check> checks = std::exchange(queued_, {});
    std::vector<PatternSpan> targets(checks.size());
    std::transform(checks.begin(), checks.end(), targets.begin(),
                   [](const Check& check) { return check.target; });
    const std::vector<Tally> tallies = checker.verify(targets);
    for (std::size_t at = 0; at < checks.size(); ++at) {
        checked_ += checks[at].region == Region::output ? tallies[at].count : 0;
        note(checks[at].region, examine(checks[at], tallies[at], checker.device()));
    }
}

void Inspection::count_census(const Tally& answers, u64 threads) {
    checked_ += threads;
    note(Region::output, examine_census(answers, threads));
}

void Inspection::note(Region region, std::optional<Observation> finding) {
    if (finding) {
        const auto place = std::find_if(findings_.begin(), findings_.end(),
                                        [&](const auto& noted) { return noted.first < region; });
        findings_.emplace(place, region, std::move(*finding));
    }
}

Observation Inspection::conclusion() const {
    if (checked_ == 0) {
        throw CheckerFailed("the case has no output, so nothing shows that it ran");
    }
    Observation seen =
        findings_.empty() ? Observation{.outcome = Outcome::ok} : findings_.front().second;
    for (std::size_t at = 1; at < findings_.size(); ++at) {
        seen.reason += ". Also: " + findings_[at].second.reason;
    }
    seen.checked = checked_;
    return seen;
}

} // namespace culimit
