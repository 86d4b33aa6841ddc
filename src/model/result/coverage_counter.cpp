#include "model/result/coverage_counter.h"

#include "model/result/kernel_names.h"
#include "model/result/preview.h"
#include "support/rounding.h"

namespace culimit {

CoverageCounter::CoverageCounter(Coverage& coverage) : coverage_(coverage) {
    coverage_.kernels = coverage_.cases = 0;
    coverage_.growth.clear();
    coverage_.refusals.clear();
    for (auto& [name, routine] : coverage_.routines) {
        routine.kernels = routine.cases = 0;
    }
}

void CoverageCounter::count(const Result& result) {
    if (result.skip == SkipCause::unsupported && !detail_text(result, "call").empty()) {
        count_refusal(result);
    }
    if (result.verdict == Verdict::skip || result.verdict == Verdict::error) {
        return;
    }
    RoutineCoverage& routine = entry_named(coverage_.routines, result.probe);
    ++routine.cases;
    ++coverage_.cases;
    for (const std::string_view name : split_kernels(detail_text(result, kKernelDetail))) {
        const std::string& kept = *kernels_.emplace(name).first;
        routine.kernels += kernels_by_routine_.emplace(result.probe, &kept).second ? 1 : 0;
    }
    coverage_.kernels = kernels_.size();
    add_point(result.started_s.value_or(0));
}

void CoverageCounter::count_refusal(const Result& result) {
    const std::string_view call = detail_text(result, "call");
    std::vector<Refusal>& refusals = coverage_.refusals;
    const auto same = std::find_if(refusals.begin(), refusals.end(), [&](const Refusal& one) {
        return one.call == call && one.reason == result.seen.reason;
    });
    Refusal& refusal =
        same != refusals.end()
            ? *same
            : refusals.emplace_back(Refusal{std::string(call), result.seen.reason, {}, result.id});
    add_missing(refusal.aims, {std::string(detail_text(result, kAimDetail))});
}

// The last point is the present. Those before it lie further apart as time goes on.
void CoverageCounter::add_point(double t_s) {
    constexpr double kLeastStepSeconds = 0.25;
    constexpr double kStepShare = 0.03;
    std::vector<GrowthPoint>& growth = coverage_.growth;
    if (const std::size_t points = growth.size();
        points < 2 || growth[points - 1].t_s >=
                          growth[points - 2].t_s + std::max(kLeastStepSeconds, kStepShare * t_s)) {
        growth.emplace_back();
    }
    growth.back() = {rounded(t_s, 2), coverage_.kernels, coverage_.cases};
}

} // namespace culimit
