#include "runner/bisection.h"

#include "runner/attempts.h"
#include "runner/collective/collectives.h"
#include "runner/stop.h"
#include "support/bisect.h"

namespace culimit {
namespace {

// A failure that comes and goes must not be taken for a pass.
constexpr u64 kTriesForAPass = 3;

class Narrowing {
public:
    Narrowing(const Bisection& bisection, const RunContext& context)
        : bisection_(bisection), context_(context) {}

    Bracket from(i64 low, i64 bad) {
        if (is_right(bad) != false) {
            throw CannotTest(
                formatted("it does not fail again at {}{}", with_commas(bad), why_void_));
        }
        // Halves until it is right, or cannot be run; then the pair lies between there and the last
        // failure.
        std::optional<bool> low_is_right;
        while (low != bad && (low_is_right = is_right(low)) == false) {
            bad = std::exchange(low, low / 2);
        }
        const Bracket found = bisect({low, bad}, [&](i64 middle) {
            const std::optional<bool> right = is_right(middle);
            if (!right && low_is_right == true) {
                throw CannotTest(
                    formatted("it is right at {} and wrong at {}, but cannot be tried at {}{}",
                              with_commas(low), with_commas(bad), with_commas(middle), why_void_));
            }
            (right == false ? bad : low) = middle;
            low_is_right = right == false ? low_is_right : right;
            return right == false;
        });
        if (low_is_right != true) {
            throw CannotTest(
                formatted("no smaller value was right: it fails down to {}. Try another --param",
                          with_commas(found.bad)));
        }
        return found;
    }

private:
    // None where the case is a mistake at that value, is skipped, or ends in an error.
    std::optional<bool> is_right(i64 value) {
        bisection_.on_try(value);
        std::vector<Case> cases;
        try {
            cases =
                expand({read_scenario(bisection_.scenario_at({value}))}, context_.skip_rules.facts);
            context_.kernels.vet(cases);
        } catch (const InputError& error) {
            why_void_ = formatted(": {}", error.what());
            return std::nullopt;
        }
        for (u64 pass = 0; pass < kTriesForAPass; ++pass) {
            WorkerAttempts attempts(context_, pass);
            const Execution execution = attempts.attempt(cases.front(), false);
            if (attempts.ends_sweep() && !context_.skip_rules.limits.allow_faults) {
                throw CannotTest(formatted("at {}: {}. Going on needs --allow-faults",
                                           with_commas(value), execution.seen.reason));
            }
            const bool is_void = execution.skip || execution.harness_error;
            why_void_ = is_void ? ": " + execution.seen.reason : "";
            if (execution.seen.outcome != Outcome::ok) {
                return is_void ? std::nullopt : std::optional(false);
            }
        }
        return true;
    }

    const Bisection& bisection_;
    const RunContext& context_;
    std::string why_void_;
};

} // namespace

Bracket narrow_failure(Bisection bisection, i64 likely_right, i64 failing) {
    Supervisor supervisor(bisection.setup, [] { stop_if_asked(kNever); });
    const Stack& stack = supervisor.start();
    if (!stack.failure.empty()) {
        throw CannotTest(stack.failure);
    }
    add_stack(bisection.head.environment, stack);
    const KnownFaults known(bisection.known_faults, bisection.head.environment);
    const SkipRules skip_rules{stack.devices.front(), stack.toolkit, bisection.head.options.safety,
                               known};
    CodeBuilder kernels(stack.toolkit, architecture_of(skip_rules.facts), bisection.head.options,
                        [] { stop_if_asked(kNever); });
    Collectives collectives(supervisor, nullptr);
    return Narrowing(bisection, {supervisor, bisection.head, skip_rules, kernels, {}, &collectives})
        .from(likely_right, failing);
}

} // namespace culimit
