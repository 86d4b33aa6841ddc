#include "runner/hunt/workload/exposure.h"

#include "model/result/unexamined_findings.h"

#include <map>

namespace culimit {
namespace {

Exposure exposure_to(const Result& failure, const HuntRecord& hunt, const KnownFaults& known) {
    if (failure.known.empty()) {
        return {.title = hunt.finding_for(failure, trigger_of(failure)).title};
    }
    const KnownFault& bug = known.entry(failure.known);
    return {bug.name, bug.title.empty() ? bug.note : bug.title, bug.fixed_in,
            std::string(detail_text(failure, kWorkaroundDetail))};
}

} // namespace

std::vector<Exposure> exposures_of(const HuntRecord& hunt, const std::vector<Result>& cases,
                                   const KnownFaults& known) {
    using Line = std::pair<std::string_view, std::string_view>;
    std::map<Line, u64> tried;
    std::vector<Exposure> exposures;
    std::vector<std::map<Line, std::vector<i64>>> failing;
    for (const Result& result : cases) {
        const Line line{detail_text(result, kAroundDetail), detail_text(result, kVariedDetail)};
        tried[line] += result.verdict != Verdict::skip && result.verdict != Verdict::error ? 1 : 0;
        if (!needs_finding(result)) {
            continue;
        }
        Exposure bug = exposure_to(result, hunt, known);
        const auto at = static_cast<std::size_t>(
            std::ranges::find(exposures, bug.title, &Exposure::title) - exposures.begin());
        if (at == exposures.size()) {
            exposures.push_back(std::move(bug));
            failing.emplace_back();
        }
        failing[at][line].push_back(number_named(result.params, line.second));
    }
    for (std::size_t at = 0; at < exposures.size(); ++at) {
        for (auto& [line, sizes] : failing[at]) {
            std::ranges::sort(sizes);
            exposures[at].calls.push_back(
                {std::string(line.first), std::string(line.second), std::move(sizes), tried[line]});
        }
    }
    return exposures;
}

} // namespace culimit
