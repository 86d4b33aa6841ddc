#include "runner/disagreement.h"

#include "scenario/user_code/short_case.h"

namespace culimit {
namespace {

// Four periods, and round, so that no tail is left over.
constexpr u64 kControlRows = 512;

bool has_answer(const Execution& execution) {
    const Outcome outcome = execution.seen.outcome;
    return !execution.skip && !execution.harness_error &&
           (outcome == Outcome::ok || outcome == Outcome::wrong_result);
}

bool is_same_answer(const Observation& one, const Observation& other) {
    return one.buffer == other.buffer && one.mismatches == other.mismatches &&
           one.last_bad == other.last_bad &&
           std::ranges::equal(one.samples, other.samples,
                              [](const Sample& left, const Sample& right) {
                                  return left.index == right.index && left.actual == right.actual &&
                                         left.expected == right.expected;
                              });
}

bool suggests(const Observation& seen, std::initializer_list<Cause> causes) {
    return std::ranges::any_of(seen.diagnosis,
                               [&](const Diagnosis& one) { return contains(causes, one.kind); });
}

void drop_causes_of_size(Observation& seen) {
    std::erase_if(seen.diagnosis, [](const Diagnosis& one) {
        return one.kind != Cause::rounding && one.kind != Cause::nan;
    });
}

void add_varying(Observation& seen, bool may_be_of_size) {
    if (!may_be_of_size) {
        drop_causes_of_size(seen);
    }
    const Diagnosis varying{Cause::nondeterministic,
                            "a race, atomic sums in another order, random numbers, or a read of "
                            "memory that was never written"};
    seen.diagnosis.insert(seen.diagnosis.begin(), varying);
    seen.reason = formatted("it gives different answers on the same input{}. In one run, {}",
                            may_be_of_size ? ", though a short call is right"
                                           : ", so the size is probably not the cause",
                            seen.reason);
}

} // namespace

void weigh_disagreement(Execution& first, const Case& tried, const DeviceFacts& facts,
                        const Rerun& rerun) {
    Observation& seen = first.seen;
    if (seen.outcome != Outcome::wrong_result ||
        (seen.check != CheckKind::repeats && seen.check != CheckKind::reference)) {
        return;
    }
    const auto run = [&](const Case& one) {
        Execution execution = first.hurt_device ? Execution{} : rerun(one);
        first.hurt_device |= execution.hurt_device;
        return execution;
    };
    const Execution second = run(tried);
    const bool varies = has_answer(second) && !is_same_answer(seen, second.seen);
    // What a wrapped offset misses is left to chance, but where it starts is not.
    const bool stays_at_wrap =
        seen.first_bad == second.seen.first_bad &&
        suggests(seen, {Cause::signed_wrap, Cause::unsigned_wrap, Cause::wrapped_read});
    if (seen.check == CheckKind::reference) {
        if (varies && !stays_at_wrap) {
            add_varying(seen, false);
        }
        return;
    }
    const u64 first_bad_row = static_cast<u64>(seen.first_bad.value()) /
                              tried.job.call.value().buffer_named(seen.buffer)->row_length();
    const bool repeats_at_first = first_bad_row > kRowPeriod + 1;
    const std::optional<ShortCase> control =
        short_case(tried, seen.buffer,
                   repeats_at_first ? std::min(first_bad_row, kControlRows) : kControlRows, facts);
    const Execution controlled = control ? run(control->made) : Execution{};
    const bool has_control = control && has_answer(controlled);
    const bool holds = has_control ? controlled.seen.outcome == Outcome::ok : repeats_at_first;
    if (varies && !(holds && stays_at_wrap)) {
        first.harness_error = !holds || suggests(seen, {Cause::rounding});
        add_varying(seen, !first.harness_error);
    } else if (!holds) {
        first.harness_error = true;
        drop_causes_of_size(seen);
        seen.reason = formatted(
            "the control failed: {}. Either it is wrong at every size, or it does not treat all "
            "rows alike, and needs the check 'reference' or 'written'. Here, {}",
            has_control
                ? formatted("'{}' does not repeat with {} either", seen.buffer, control->setting)
                : formatted("not even the second period of '{}' is like its first", seen.buffer),
            seen.reason);
    }
    if (has_control && holds) {
        seen.details.emplace_back("right_with", control->setting);
    }
}

} // namespace culimit
