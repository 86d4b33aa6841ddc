#include "runner/hunt/fault_policy.h"

namespace culimit {
namespace {

std::string templates_of(std::string_view probe, std::string_view kernels) {
    return kernels.empty() ? std::string(probe) : families_text(kernels);
}

bool reaches_beyond_net(const Plan& plan) {
    return std::ranges::any_of(plan.buffers,
                               [](const Buffer& one) { return one.bytes >= kNetReach; });
}

} // namespace

FaultPolicy::History FaultPolicy::history_of(const Candidate& candidate) const {
    const auto found =
        histories_.find(templates_of(candidate.job.probe, candidate.preview.kernel_text()));
    return found != histories_.end() ? found->second : History{};
}

// A library that finds the GPU full may fail in ways that look like bugs.
u64 FaultPolicy::memory_limit() const {
    return rules_.memory_limit().value_or(
        rules_.facts.usable_memory.value_or(rules_.facts.total_memory) / 4 * 3);
}

std::optional<LeftOut> FaultPolicy::barred_by_fault(const Candidate& candidate) const {
    if (faulted_identities_.empty()) {
        return std::nullopt;
    }
    const History history = history_of(candidate);
    const bool is_small = candidate.profile.aim.trigger == Trigger::small_shapes;
    if (contains(faulted_identities_, candidate.profile.identity) ||
        (is_small ? history.faulted_when_small : history.faulted_when_stretched)) {
        return LeftOut{candidate.job.probe, SkipCause::sweep_ended, "", 1,
                       "their kernel has faulted the GPU"};
    }
    return std::nullopt;
}

std::optional<LeftOut> FaultPolicy::obstacle(const Candidate& candidate,
                                             bool accepts_faults) const {
    constexpr double kLongestEstimateSeconds = 1;
    const auto& [recipe, job, plan, has_preview, preview, profile, id] = candidate;
    if (const KnownFault* const bug =
            preview.is_unsupported ? nullptr
                                   : rules_.known.hazard(job, &plan, preview.kernel_text())) {
        if (!allows_faults() || (!accepts_faults && contains(shown_bugs_, bug->cause()))) {
            return LeftOut{job.probe, SkipCause::allow_faults, bug->cause(), 1,
                           allows_faults()
                               ? "the known bug has been shown once, and would fault the GPU again"
                               : "the known bug would fault the GPU, which needs --allow-faults"};
        }
    }
    if (std::optional<LeftOut> barred =
            accepts_faults ? std::nullopt : barred_by_fault(candidate)) {
        return barred;
    }
    const auto because = [&](SkipCause cause, const std::string& reason) {
        return LeftOut{candidate.job.probe, cause, "", 1,
                       formatted("with {}, it {}", candidate.profile.aim.text, reason)};
    };
    if (const std::optional<Skip> skip = rules_.safety_obstacle(plan, false)) {
        return because(skip->cause, skip->reason);
    }
    if (const u64 bytes = footprint_of(plan).total; bytes > memory_limit()) {
        return because(SkipCause::max_memory,
                       formatted("needs {} of memory, and by default a hunt takes at most {}",
                                 human_bytes(bytes), human_bytes(memory_limit())));
    }
    if (!preview.is_unsupported && profile.cost.gpu_seconds_at_worst > kLongestEstimateSeconds) {
        return because(SkipCause::watchdog, "might hold the GPU for seconds");
    }
    return std::nullopt;
}

std::optional<LeftOut> FaultPolicy::risk_beyond_net(const Candidate& candidate) const {
    if (!reaches_beyond_net(candidate.plan) || !history_of(candidate).has_strayed) {
        return std::nullopt;
    }
    return LeftOut{candidate.job.probe, SkipCause::sweep_ended, "", 1,
                   "their kernel has already gone wrong with a wide operand, and a wider one might "
                   "fault the GPU"};
}

bool FaultPolicy::faults_knowingly(const Candidate& candidate) const {
    return allows_faults() &&
           rules_.faults_knowingly(candidate.job, &candidate.plan, candidate.preview.kernel_text());
}

bool FaultPolicy::must_wait(const Candidate& candidate) const {
    // Kernels that stray mostly do so within their first few wide operands.
    constexpr u64 kPassesForTrust = 32;
    return faults_knowingly(candidate) ||
           (reaches_beyond_net(candidate.plan) && history_of(candidate).passes < kPassesForTrust);
}

void FaultPolicy::learn_from(const Result& result, std::optional<Trigger> trigger) {
    const Outcome outcome = result.seen.outcome;
    History& history = histories_[templates_of(result.probe, detail_text(result, kKernelDetail))];
    const bool may_be_stretched = trigger != Trigger::small_shapes;
    history.has_strayed |= may_be_stretched && kind_of_failure(outcome) == Outcome::wrong_result;
    history.passes += trigger && may_be_stretched && outcome == Outcome::ok ? 1 : 0;
    if (outcome == Outcome::fault && !result.known.empty() && allows_faults()) {
        shown_bugs_.push_back(result.known);
    } else if (outcome == Outcome::fault && !result.runs) {
        // One with `runs` is a finding's smaller case, and tells of no further GPU fault.
        ++unexpected_faults_;
        faulted_identities_.emplace_back(identity_of(result));
        history.faulted_when_stretched |= may_be_stretched;
        history.faulted_when_small |= !trigger || !may_be_stretched;
    }
}

void FaultPolicy::require_few_faults() const {
    if (has_too_many_faults()) {
        throw CannotTest(formatted("the GPU faulted {}, and --max-faults is {}",
                                   counted(unexpected_faults_, "time"), most_faults_));
    }
}

} // namespace culimit
