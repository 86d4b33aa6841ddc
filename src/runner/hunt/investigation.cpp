#include "runner/hunt/investigation.h"

#include "runner/hunt/milestones.h"

namespace culimit {
namespace {

constexpr u64 kRepeats = 2;
// Each fault or crash costs a new worker, and a fault an Xid too.
constexpr u64 kMostHarmfulTries = 5;
// As the tries' estimates add up.
constexpr double kShrinkingSeconds = 0.5;
constexpr double kNeighbourSeconds = 2;

bool is_harmful(Outcome outcome) {
    return outcome == Outcome::fault || outcome == Outcome::crash || outcome == Outcome::timeout;
}

class Investigator {
public:
    Investigator(Tried failure, Tester& tester)
        : tester_(tester), outcome_(kind_of_failure(failure.result.seen.outcome)),
          known_(failure.result.known),
          families_(families_in(failure.candidate.preview.kernel_text())), found_{
                                                                               std::move(failure)} {
        harmful_tries_left_ =
            outcome_ == Outcome::crash || (outcome_ == Outcome::fault && tester.allows_faults())
                ? kMostHarmfulTries
                : 0;
    }

    Tried drop_stretch() && {
        if (call().stretch && !is_harmful(outcome_)) {
            seconds_left_ = kNeighbourSeconds;
            // Without the stretch it may be another known fault, or none.
            known_.reset();
            still_fails(call().unstretched());
        }
        return std::move(found_.failure);
    }

    Investigation investigate() && {
        if (is_harmful(outcome_) && harmful_tries_left_ == 0) {
            // The small call that it was made from is the only one that is safe to try.
            seconds_left_ = kNeighbourSeconds;
            if (call().stretch && outcome_ != Outcome::timeout) {
                is_right(call().unstretched());
            }
            return std::move(found_);
        }
        repeat(1);
        if (found_.failed_repeats == 0) {
            repeat(is_harmful(outcome_) ? 0 : 2 * kRepeats);
            return std::move(found_);
        }
        seconds_left_ = kShrinkingSeconds;
        shrink();
        seconds_left_ = kNeighbourSeconds;
        call().stretch ? narrow_stretch() : find_near_shape();
        if (!is_harmful(outcome_)) {
            found_.is_shrunk = true;
            find_unit_sizes();
            found_.repeats = found_.failed_repeats = 0;
            repeat(kRepeats);
        }
        return std::move(found_);
    }

private:
    const Call& call() const { return found_.failure.candidate.call; }

    bool is_same_failure(const Result& result) const {
        return result.verdict != Verdict::error &&
               kind_of_failure(result.seen.outcome) == outcome_ &&
               result.known == known_.value_or(result.known);
    }

    bool is_same_kernel(const Candidate& candidate) const {
        return share_families(families_in(candidate.preview.kernel_text()), families_);
    }

    std::optional<Candidate> ask(Call other) {
        return seconds_left_ > 0 ? tester_.ask(std::move(other)) : std::nullopt;
    }

    std::optional<Tried> run(Candidate candidate, u64 pass = 0) {
        const bool expects_fault = outcome_ == Outcome::fault && harmful_tries_left_ != 0;
        if (has_done_harm_ || seconds_left_ <= 0 || candidate.preview.is_unsupported ||
            tester_.obstacle(candidate, expects_fault)) {
            return std::nullopt;
        }
        seconds_left_ -= candidate.estimated_seconds();
        Result result = tester_.try_out(candidate, pass, expects_fault);
        if (is_harmful(result.seen.outcome)) {
            harmful_tries_left_ -= std::min<u64>(harmful_tries_left_, 1);
            has_done_harm_ = harmful_tries_left_ == 0;
        }
        return Tried{std::move(candidate), std::move(result)};
    }

    std::optional<Tried> try_call(Call other, bool needs_same_kernel = false) {
        std::optional<Candidate> candidate = ask(std::move(other));
        if (!candidate || (needs_same_kernel && !is_same_kernel(*candidate))) {
            return std::nullopt;
        }
        return run(std::move(*candidate));
    }

    void repeat(u64 times) {
        for (; times != 0; --times) {
            seconds_left_ = kNeighbourSeconds;
            if (const std::optional<Tried> again =
                    run(found_.failure.candidate, found_.repeats + 1)) {
                ++found_.repeats;
                found_.failed_repeats +=
                    kind_of_failure(again->result.seen.outcome) == outcome_ ? 1 : 0;
            }
        }
    }

    // Then it becomes the failure.
    bool still_fails(Call other) {
        std::optional<Candidate> candidate = ask(std::move(other));
        if (candidate &&
            candidate->planned.job.params == found_.failure.candidate.planned.job.params) {
            found_.failure.candidate = std::move(*candidate);
            return true;
        }
        std::optional<Tried> tried =
            candidate && is_same_kernel(*candidate) ? run(std::move(*candidate)) : std::nullopt;
        if (!tried || !is_same_failure(tried->result)) {
            return false;
        }
        found_.failure = std::move(*tried);
        return true;
    }

    // Then it becomes the neighbour.
    bool is_right(Call other, bool needs_same_kernel = false) {
        std::optional<Tried> tried = try_call(std::move(other), needs_same_kernel);
        if (!tried || tried->result.verdict != Verdict::pass) {
            return false;
        }
        found_.neighbour = std::move(tried);
        return true;
    }

    Call with(std::size_t position, Pick pick) const {
        Call other = call();
        other.picks[position] = pick;
        return other;
    }

    bool is_required(std::size_t position) const {
        return call().routine->parameters[position].default_value.empty();
    }

    // Most failures need no padding, offset, scale or workspace, which one try shows.
    void drop_all_extras() {
        Call plain = call();
        for (std::size_t at = 0; at < plain.picks.size(); ++at) {
            const ParameterRole role = plain.routine->parameters[at].role;
            if (role > ParameterRole::stride && role != ParameterRole::rank) {
                plain.picks[at] = {};
            }
        }
        if (plain.stretch) {
            plain.stretch->percent_beyond = 0;
        }
        still_fails(std::move(plain));
    }

    bool shrink_size(std::size_t position) {
        const i64 size = call().picks[position].value.value_or(1);
        // By powers of two first, and then with the same remainder.
        std::vector<i64> smaller;
        for (i64 power = 1; power < size; power *= 2) {
            smaller.push_back(power);
        }
        for (const i64 part : {size / 16, size / 4, size / 2, size - size / 4}) {
            for (const i64 kept : {8, 64}) {
                smaller.push_back(part / kept * kept + size % kept);
            }
        }
        std::sort(smaller.begin(), smaller.end());
        smaller.erase(std::unique(smaller.begin(), smaller.end()), smaller.end());
        return std::any_of(smaller.begin(), smaller.end(), [&](i64 value) {
            return value > 0 && value < size && still_fails(with(position, {value}));
        });
    }

    void shrink() {
        drop_all_extras();
        for (bool has_shrunk = !is_harmful(outcome_); has_shrunk;) {
            has_shrunk = false;
            if (call().stretch && call().stretch->percent_beyond != 0) {
                Call nearer = call();
                nearer.stretch.value().percent_beyond = 0;
                has_shrunk |= still_fails(std::move(nearer));
            }
            for (std::size_t at = 0; at < call().picks.size(); ++at) {
                if (call().picks[at].value && !is_required(at)) {
                    has_shrunk |= still_fails(with(at, {}));
                }
                if (is_padded(call().routine->parameters[at]) && call().picks[at].value > 0) {
                    has_shrunk |= still_fails(with(at, {0, call().picks[at].multiple}));
                }
            }
            for (std::size_t at = 0; at < call().picks.size(); ++at) {
                has_shrunk |=
                    call().routine->parameters[at].role == ParameterRole::size && shrink_size(at);
            }
        }
    }

    // Whether the stretched parameter fails at that value; none where that cannot be told.
    std::optional<bool> fails_at(i64 value) {
        Call other = call();
        other.stretch.value().value =
            found_.failure.candidate.planned.number(other.stretched().name) < 0 ? -value : value;
        std::optional<Tried> tried = try_call(std::move(other));
        if (tried && tried->result.verdict == Verdict::pass) {
            found_.neighbour = std::move(tried);
            return false;
        }
        if (!tried || tried->result.verdict == Verdict::skip ||
            tried->result.verdict == Verdict::error) {
            return std::nullopt;
        }
        if (!is_same_failure(tried->result) || !is_same_kernel(tried->candidate)) {
            // Another kernel's fault lies between this one and the neighbour.
            return false;
        }
        found_.failure = std::move(*tried);
        return true;
    }

    void narrow_stretch() {
        i64 wrong = std::abs(found_.failure.candidate.planned.number(call().stretched().name));
        // Values this far apart are equally aligned.
        const i64 step = std::min<i64>(2 * (wrong & -wrong), 16);
        i64 right = 0;
        if (is_right(call().unstretched())) {
            right = std::abs(
                found_.neighbour.value().candidate.planned.number(call().stretched().name));
        }
        // Both sides of each threshold come first, since one of them is mostly the answer.
        std::vector<i64> sides;
        for (const Milestone& milestone :
             milestones_of(found_.failure.candidate, tester_.facts())) {
            const i64 past = milestone.value + ((wrong - milestone.value) & (step - 1));
            add_missing(sides, {past - step, past});
        }
        std::sort(sides.begin(), sides.end());
        while (wrong - right > step) {
            std::erase_if(sides, [&](i64 side) { return side <= right || side >= wrong; });
            const i64 value = !sides.empty()
                                  ? sides[(sides.size() - 1) / 2]
                                  : wrong - std::max<i64>(1, (wrong - right) / 2 / step) * step;
            if (const std::optional<bool> fails = fails_at(value)) {
                (*fails ? wrong : right) = value;
            } else if (std::erase(sides, value) == 0) {
                break;
            }
        }
        found_.last_value_without = right;
    }

    bool find_near_size(bool needs_same_kernel) {
        const std::vector<Parameter>& table = call().routine->parameters;
        for (i64 multiple = 1; multiple <= 128; multiple *= 2) {
            for (std::size_t at = table.size(); at-- != 0;) {
                const i64 size = call().picks[at].value.value_or(1);
                for (const i64 other :
                     {(size - 1) / multiple * multiple, (size / multiple + 1) * multiple}) {
                    if (table[at].role == ParameterRole::size && other > 0 &&
                        is_right(with(at, {other}), needs_same_kernel)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    // A right call of the same kernel says most about the cause.
    void find_near_shape() {
        if (!is_harmful(outcome_) && find_near_size(true)) {
            return;
        }
        seconds_left_ = kNeighbourSeconds;
        if (find_near_size(false)) {
            return;
        }
        for (std::size_t at = call().picks.size(); at-- != 0;) {
            if (call().picks[at].value && !is_required(at) && is_right(with(at, {}))) {
                return;
            }
        }
    }

    void find_unit_sizes() {
        constexpr i64 kOrdinarySize = 24;
        const Tried failure = found_.failure;
        for (std::size_t at = 0; at < call().picks.size(); ++at) {
            const Call& small = failure.candidate.call;
            if (is_required(at) && small.picks[at].value == 1 &&
                (!small.stretch || small.stretch->parameter != at)) {
                seconds_left_ = kShrinkingSeconds;
                if (!still_fails(with(at, {2})) && !still_fails(with(at, {kOrdinarySize}))) {
                    found_.unit_sizes.push_back(small.routine->parameters[at].name);
                }
                found_.failure = failure;
            }
        }
    }

    Tester& tester_;
    Outcome outcome_;
    std::optional<std::string> known_;
    std::vector<std::string> families_;
    Investigation found_;
    double seconds_left_ = 0;
    u64 harmful_tries_left_ = 0;
    // All that it may, so that it runs nothing more.
    bool has_done_harm_ = false;
};

} // namespace

Outcome kind_of_failure(Outcome outcome) {
    return outcome == Outcome::out_of_bounds ? Outcome::wrong_result : outcome;
}

Tried without_needless_stretch(Tried failure, Tester& tester) {
    return Investigator(std::move(failure), tester).drop_stretch();
}

Investigation investigate(Tried failure, Tester& tester) {
    return Investigator(std::move(failure), tester).investigate();
}

} // namespace culimit
