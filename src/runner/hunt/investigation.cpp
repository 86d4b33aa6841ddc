#include "runner/hunt/investigation.h"

#include "model/result/unexamined_findings.h"
#include "runner/hunt/shrinker.h"
#include "support/bisect.h"

namespace culimit {
namespace {

constexpr u64 kRepeats = 2;
// Each GPU fault or crash costs a new worker, and a GPU fault an Xid too.
constexpr u64 kMostHarmfulAttempts = 5;
// As the attempts' estimates add up.
constexpr double kShrinkingSeconds = 0.25;
constexpr double kNeighbourSeconds = 1;

bool is_harmful(Outcome outcome) {
    return outcome == Outcome::fault || outcome == Outcome::crash || outcome == Outcome::timeout;
}

class Investigator {
public:
    Investigator(Tested failure, Tester& tester, const Filing& filing)
        : tester_(tester), filing_(filing), outcome_(kind_of_failure(failure.result.seen.outcome)),
          known_(failure.result.known),
          families_(families_in(failure.candidate.preview.kernel_text())), found_{
                                                                               std::move(failure)} {
        harmful_attempts_left_ = outcome_ == Outcome::crash || (outcome_ == Outcome::fault &&
                                                                tester.policy.allows_faults())
                                     ? kMostHarmfulAttempts
                                     : 0;
    }

    Tested drop_stretch() && {
        if (const RecipePtr plain = recipe()->unstretched(); plain && !is_harmful(outcome_)) {
            seconds_left_ = kNeighbourSeconds;
            // Without the stretch it may be another known bug, or none.
            known_.reset();
            still_fails(plain);
        }
        return std::move(found_.failure);
    }

    Investigation investigate() && {
        if (found_.failure.candidate.profile.aim.trigger >= Trigger::wide_input) {
            found_.dense = DenseTwin::not_tried;
        }
        if (is_harmful(outcome_) && harmful_attempts_left_ == 0) {
            // The small candidate that it was made from is the only one that is safe to try.
            seconds_left_ = kNeighbourSeconds;
            if (const RecipePtr plain = recipe()->unstretched();
                plain && outcome_ != Outcome::timeout) {
                is_right(plain);
            }
            return std::move(found_);
        }
        // Each attempt would cost as much, and tell little that its entry does not.
        constexpr double kLongestKnownSeconds = 0.1;
        if (is_known() && found_.failure.candidate.profile.cost.seconds > kLongestKnownSeconds) {
            return std::move(found_);
        }
        repeat(1);
        if (found_.failed_repeats == 0) {
            repeat(is_harmful(outcome_) ? 0 : 2 * kRepeats);
            return std::move(found_);
        }
        Investigation as_drawn = found_;
        make_smaller();
        find_neighbour();
        if (!is_harmful(outcome_)) {
            found_.is_shrunk = true;
            find_needs();
            find_dense_twin();
            found_.repeats = found_.failed_repeats = 0;
            repeat(kRepeats);
        }
        // Shrinking can end at the edge of a failure that depends on values, where other data pass.
        return found_.repeats != 0 && found_.failed_repeats == 0 ? std::move(as_drawn)
                                                                 : std::move(found_);
    }

private:
    RecipePtr recipe() const { return found_.failure.candidate.recipe; }

    bool is_known() const { return !found_.failure.result.known.empty(); }

    bool is_same_kernel(const Candidate& candidate) const {
        return share_families(families_in(candidate.preview.kernel_text()), families_);
    }

    bool is_same_failure(const Tested& other) const {
        const Result& result = other.result;
        return needs_finding(result) && kind_of_failure(result.seen.outcome) == outcome_ &&
               result.known == known_.value_or(result.known) && is_same_kernel(other.candidate);
    }

    std::optional<Candidate> prepare(const RecipePtr& other) {
        return seconds_left_ > 0 ? tester_.prepare(*other) : std::nullopt;
    }

    // A repeat is run alone, as it would be in a run.
    std::optional<Tested> run(std::optional<Candidate> candidate, u64 pass = 0) {
        const bool expects_fault = outcome_ == Outcome::fault && harmful_attempts_left_ != 0;
        if (!candidate || has_done_harm_ || seconds_left_ <= 0 ||
            candidate->preview.is_unsupported ||
            tester_.policy.obstacle(*candidate, expects_fault)) {
            return std::nullopt;
        }
        const Profile& profile = candidate->profile;
        seconds_left_ -= profile.cost.seconds;
        filing_.spend(profile.aim.scale, profile.cost.seconds);
        const Ticket started =
            tester_.start(*candidate, pass, pass != 0 ? Task::run_alone : Task::run, true);
        tester_.flush();
        if (!is_harmful(outcome_)) {
            filing_.meanwhile(profile.cost.seconds);
        }
        Result result = tester_.finish_attempt(*candidate, pass, started, expects_fault);
        const Outcome outcome = result.seen.outcome;
        Tested tested{std::move(*candidate), std::move(result)};
        if (is_harmful(outcome)) {
            harmful_attempts_left_ -= std::min<u64>(harmful_attempts_left_, 1);
            has_done_harm_ = harmful_attempts_left_ == 0;
        }
        if ((outcome == Outcome::fault && !expects_fault) || outcome == Outcome::timeout) {
            file_later(tested);
        }
        return tested;
    }

    void file_later(const Tested& other) {
        tester_.enter(other.result, other.candidate.profile.aim.trigger);
        tester_.unfiled.push_back(other);
    }

    void repeat(u64 times) {
        for (; times != 0; --times) {
            seconds_left_ = kNeighbourSeconds;
            if (const std::optional<Tested> again =
                    run(found_.failure.candidate, found_.repeats + 1)) {
                ++found_.repeats;
                found_.failed_repeats +=
                    kind_of_failure(again->result.seen.outcome) == outcome_ ? 1 : 0;
            }
        }
    }

    // Then it becomes the failure.
    bool still_fails(const RecipePtr& other) {
        std::optional<Candidate> candidate = prepare(other);
        if (candidate && candidate->id == found_.failure.candidate.id) {
            found_.failure.candidate = std::move(*candidate);
            return true;
        }
        std::optional<Tested> tested =
            candidate && is_same_kernel(*candidate) ? run(std::move(candidate)) : std::nullopt;
        if (!tested || !is_same_failure(*tested)) {
            return false;
        }
        found_.failure = std::move(*tested);
        return true;
    }

    // Then it becomes the neighbour.
    bool is_right(const RecipePtr& other, bool needs_same_kernel = false) {
        std::optional<Candidate> candidate = prepare(other);
        std::optional<Tested> tested =
            candidate && (!needs_same_kernel || is_same_kernel(*candidate))
                ? run(std::move(candidate))
                : std::nullopt;
        if (!tested || tested->result.verdict != Verdict::pass) {
            return false;
        }
        found_.neighbour = std::move(tested);
        return true;
    }

    void make_smaller() {
        seconds_left_ = kShrinkingSeconds;
        // The failure has the last form that failed, without what its target dropped from that.
        const auto forms_of = [&](const RecipePtr& /*smallest*/) {
            std::vector<Recipes> groups = recipe()->smaller_forms();
            groups.resize(is_harmful(outcome_) ? 1 : groups.size());
            return groups;
        };
        shrink(recipe(), forms_of, [&](const RecipePtr& form) { return still_fails(form); });
    }

    // None where that cannot be told.
    std::optional<bool> fails_as(const RecipePtr& other) {
        std::optional<Tested> tested = run(prepare(other));
        if (!tested || tested->result.verdict == Verdict::skip ||
            tested->result.verdict == Verdict::error) {
            return std::nullopt;
        }
        // Otherwise it is right, or another kernel's bug lies between this one and the neighbour.
        const bool is_same = is_same_failure(*tested);
        if (is_same) {
            found_.failure = std::move(*tested);
        } else if (tested->result.verdict == Verdict::pass) {
            found_.neighbour = std::move(tested);
        }
        return is_same;
    }

    void find_neighbour() {
        seconds_left_ = kNeighbourSeconds;
        if (const std::optional<Dial> dial =
                recipe()->dial(found_.failure.candidate, tester_.facts())) {
            const Bracket start{is_right(recipe()->unstretched()) ? dial->unstretched_value : 0,
                                dial->value};
            const auto fails_at = [&](i64 value) { return fails_as(dial->at(value)); };
            found_.last_value_without = bisect(start, fails_at, dial->step, dial->likely).good;
            return;
        }
        // A right candidate of the same kernel says most about the cause.
        const Recipes near = recipe()->neighbours();
        for (const bool needs_same_kernel : {!is_harmful(outcome_), false}) {
            seconds_left_ = kNeighbourSeconds;
            if (std::ranges::any_of(
                    near, [&](const RecipePtr& one) { return is_right(one, needs_same_kernel); })) {
                return;
            }
        }
    }

    void find_needs() {
        const Tested failure = found_.failure;
        for (const auto& [name, forms] : recipe()->peculiarities()) {
            seconds_left_ = kShrinkingSeconds;
            if (std::ranges::none_of(forms,
                                     [&](const RecipePtr& form) { return still_fails(form); })) {
                found_.needs.push_back(name);
            }
            found_.failure = failure;
        }
    }

    void find_dense_twin() {
        constexpr double kTwinSeconds = 0.2;
        seconds_left_ = kTwinSeconds;
        for (const RecipePtr& form :
             found_.dense ? recipe()->dense_forms(found_.failure.candidate) : Recipes{}) {
            std::optional<Candidate> candidate = prepare(form);
            // Only the first that can be run may take more than the time that is left.
            if (!candidate || tester_.policy.risk_beyond_net(*candidate) ||
                (found_.dense_twin && candidate->profile.cost.seconds > seconds_left_)) {
                continue;
            }
            std::optional<Tested> twin = run(std::move(candidate));
            // The kernels of a long call may have no names to compare.
            if (twin && (is_same_failure(*twin) || (!twin->candidate.has_preview && is_known() &&
                                                    twin->result.known == known_))) {
                found_.dense = DenseTwin::shows_it;
                found_.dense_twin = std::move(twin);
                return;
            }
            if (twin && twin->result.verdict == Verdict::pass && !found_.dense_twin) {
                found_.dense = DenseTwin::right;
                found_.dense_twin = std::move(twin);
            } else if (twin && needs_finding(twin->result) && !tester_.has_case(twin->result.id)) {
                file_later(*twin);
            }
        }
    }

    Tester& tester_;
    const Filing& filing_;
    Outcome outcome_;
    std::optional<std::string> known_;
    std::vector<std::string> families_;
    Investigation found_;
    double seconds_left_ = 0;
    u64 harmful_attempts_left_ = 0;
    // All that it may, so that it runs nothing more.
    bool has_done_harm_ = false;
};

} // namespace

Tested without_needless_stretch(Tested failure, Tester& tester, const Filing& filing) {
    return Investigator(std::move(failure), tester, filing).drop_stretch();
}

Investigation investigate(Tested failure, Tester& tester, const Filing& filing) {
    return Investigator(std::move(failure), tester, filing).investigate();
}

} // namespace culimit
