#include "worker/checks/check_queue.h"

#include "worker/checks/lost_terms.h"
#include "worker/checks/rounding.h"
#include "worker/checks/unwritten_tail.h"
#include "worker/checks/wrapped_reads.h"

namespace culimit {

void CheckQueue::run_queued(Checker& checker) {
    const std::vector<Check> checks = std::exchange(queued_, {});
    std::vector<SpanData> targets(checks.size());
    std::transform(checks.begin(), checks.end(), targets.begin(),
                   [](const Check& check) { return check.target; });
    const std::vector<Tally> tallies = checker.verify(targets);
    for (std::size_t at = 0; at < checks.size(); ++at) {
        const Check& check = checks[at];
        // An output of a user's is first checked as written. What then follows counts no element
        // again, and after a failure tells nothing new.
        const bool is_again = check.kind && kinds_.contains(check.buffer);
        if (is_again && std::ranges::any_of(findings_, [&](const auto& noted) {
                return noted.first == Region::output && noted.second.buffer == check.buffer->name;
            })) {
            continue;
        }
        if (check.kind) {
            kinds_[check.buffer] = *check.kind;
        }
        std::optional<Observation> finding = examine(check, tallies[at], checker);
        if (check.region == Region::output) {
            checked_ += is_again ? 0 : tallies[at].count;
            if (finding && check.is_of_small_run) {
                finding->details.emplace_back(kDiffersFromSmallRun, true);
                look_for_rounding(check, checker, *finding);
            } else if (finding) {
                look_for_rounding(check, checker, *finding);
                look_for_lost_terms(check, checker, *finding);
                look_for_unwritten_tail(check, checker, *finding);
                look_for_wrapped_reads(check, checker, *finding);
            }
        }
        note(check.region, std::move(finding));
        if (const std::optional<double> bound = tolerance_of(check.target.source);
            bound && check.region == Region::output) {
            // JSON has no infinity.
            largest_error_ = std::clamp(double_from(tallies[at].largest_error_bits), largest_error_,
                                        std::numeric_limits<double>::max());
            error_bound_ = bound;
        }
    }
}

bool CheckQueue::has_found(Region region) const {
    return std::any_of(findings_.begin(), findings_.end(),
                       [&](const auto& noted) { return noted.first == region; });
}

void CheckQueue::count_output(u64 elements, std::optional<Observation> finding) {
    checked_ += elements;
    note(Region::output, std::move(finding));
}

void CheckQueue::note(Region region, std::optional<Observation> finding) {
    if (finding) {
        const auto place = std::find_if(findings_.begin(), findings_.end(),
                                        [&](const auto& noted) { return noted.first < region; });
        findings_.emplace(place, region, std::move(*finding));
    }
}

Observation CheckQueue::conclusion(bool faults_only) const {
    if (checked_ == 0 && !faults_only) {
        throw CheckerFailed("the case has no output, so nothing shows that it ran");
    }
    Observation seen =
        findings_.empty() ? Observation{.outcome = Outcome::ok} : findings_.front().second;
    for (std::size_t at = 1; at < findings_.size(); ++at) {
        seen.reason += ". Also: " + findings_[at].second.reason;
    }
    if (faults_only) {
        seen.faults_only = true;
        seen.reason = findings_.empty()
                          ? "checked for faults only, since no buffer has an 'expect' or a 'check'"
                          : seen.reason;
    } else {
        seen.checked = checked_;
    }
    // A pass is named by the weakest of its outputs' checks.
    for (const auto& [buffer, kind] : kinds_) {
        seen.check = findings_.empty() ? std::max(seen.check.value_or(kind), kind) : seen.check;
    }
    if (error_bound_) {
        seen.details.emplace_back("largest_error", largest_error_);
        seen.details.emplace_back("error_bound", *error_bound_);
    }
    return seen;
}

} // namespace culimit
