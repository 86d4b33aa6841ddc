#include "worker/compiler/shrinking.h"

#include "model/compiler/program_text.h"
#include "model/compiler/smaller_forms.h"

#include <unordered_map>

namespace culimit::compiler {
namespace {

class Shrinker {
public:
    Shrinker(Bench& bench, Outcome outcome) : bench_(bench), outcome_(outcome) {}

    Program shrink(const Program& whole, const WrongResults& wrong) {
        const Evaluation traced(whole, true);
        const Program fixed = pinned(whole, traced, plainest_input(whole, traced, wrong[0].second));
        const Program part = only_output(fixed, wrong[0].first);
        smallest_ = whole;
        wrong_ = in_any_output(wrong);
        // At first only the same values count. Any others might lead off to another bug.
        const Inputs first_launch = inputs_of_launch(0);
        if (take_first({part, fixed}, first_launch)) {
            while (take_step(first_launch)) {
            }
        }
        while (take_step(~Inputs())) {
        }
        // Each run tries plainer values beside those that the inputs name.
        for (int round = 0; round < 3 && outcome_ == Outcome::wrong_result; ++round) {
            take_first({at_plainest_input(~Inputs()).first}, first_launch);
        }
        return smallest_;
    }

private:
    std::pair<Program, u64> at_plainest_input(const Inputs& among) const {
        const Evaluation traced(smallest_, true);
        const u64 input = plainest_input(smallest_, traced, wrong_ & among);
        return {pinned(smallest_, traced, input), input % kThreads};
    }

    bool take_step(const Inputs& counted_inputs) {
        const auto [program, thread] = at_plainest_input(counted_inputs);
        return take_first(smaller_forms(program, Evaluation(program, true), thread),
                          counted_inputs);
    }

    // The first that goes wrong in the same way becomes the smallest.
    bool take_first(const std::vector<Program>& forms, const Inputs& counted_inputs) {
        for (std::size_t at = 0; at < forms.size(); ++at) {
            const std::string text = text_of(forms[at]);
            if (!tried_.contains(text)) {
                try_some(std::span(forms).subspan(at));
            }
            if (const Inputs& wrong = tried_[text]; (wrong & counted_inputs).any()) {
                smallest_ = forms[at];
                wrong_ = wrong;
                return true;
            }
        }
        return false;
    }

    // Several share a compilation. Once the effort is spent, the rest count as right.
    void try_some(std::span<const Program> forms) {
        constexpr u64 kStatementsAtOnce = 120;
        constexpr u64 kMostStatementsInAll = 30'000;
        constexpr u64 kCostOfCompilation = 60;
        std::vector<Program> some;
        const u64 end = std::min(spent_ + kStatementsAtOnce, kMostStatementsInAll);
        for (const Program& form : forms) {
            if (spent_ < end && tried_.try_emplace(text_of(form)).second) {
                spent_ += some.emplace_back(form).statements.size();
            }
        }
        if (some.empty()) {
            return;
        }
        spent_ += kCostOfCompilation;
        if (outcome_ == Outcome::wrong_result) {
            const std::vector<Attempt> attempts = bench_.test(some);
            for (std::size_t at = 0; at < some.size(); ++at) {
                note(some[at], attempts[at].outcome, in_any_output(attempts[at].wrong));
            }
        } else if (const auto failure = bench_.first_not_compiled(some)) {
            note(some[failure->first], failure->second, ~Inputs());
            for (const Program& untried : std::span(some).subspan(failure->first + 1)) {
                tried_.erase(text_of(untried));
            }
        }
    }

    void note(const Program& form, Outcome outcome, const Inputs& wrong) {
        constexpr u64 kCostOfCrash = 600;
        constexpr u64 kCostOfTimeout = 15'000;
        spent_ += outcome == Outcome::crash     ? kCostOfCrash
                  : outcome == Outcome::timeout ? kCostOfTimeout
                                                : 0;
        if (outcome == outcome_) {
            tried_[text_of(form)] = wrong;
        }
    }

    Bench& bench_;
    Outcome outcome_;
    Program smallest_;
    Inputs wrong_;
    // By the text of each form, the inputs for which it went wrong in the same way.
    std::unordered_map<std::string, Inputs> tried_;
    // In statements that were compiled.
    u64 spent_ = 0;
};

} // namespace

Program shrunk(const Program& program, const Attempt& attempt, Bench& bench) {
    return attempt.outcome == Outcome::timeout
               ? program
               : Shrinker(bench, attempt.outcome).shrink(program, attempt.wrong);
}

} // namespace culimit::compiler
