#include "runner/weighing/disagreement.h"

#include "scenario/user_code/short_case.h"

namespace culimit {
namespace {

// Four periods, and round, so that no tail is left over.
constexpr u64 kControlRows = 512;
// The most rows that right code is taken to work on as one block, and the fewest.
constexpr u64 kLargestBlock = 8192;
constexpr u64 kSmallestBlock = 32;
// Calls that are this many rows apart end in the same data, and in like parts of a vector.
constexpr u64 kRowsOfLikeTail = 128 * kRowPeriod;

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

bool suggests_wrap(const Observation& seen) {
    return suggests(seen, {Cause::signed_wrap, Cause::unsigned_wrap, Cause::wrapped_read});
}

bool suggests_size(const Observation& seen) {
    return suggests_wrap(seen) || suggests(seen, {Cause::float_index, Cause::multiply_24});
}

// No tolerance is advised for it, since that would hide a race.
void add_varying(Observation& seen, bool may_be_of_size) {
    std::erase_if(seen.diagnosis, [&](const Diagnosis& one) {
        return one.kind == Cause::rounding || (!may_be_of_size && one.kind != Cause::nan);
    });
    const Diagnosis varying{Cause::nondeterministic,
                            "a race, atomic sums in another order, random numbers, or a read of "
                            "memory that was never written"};
    seen.diagnosis.insert(seen.diagnosis.begin(), varying);
    seen.reason = formatted("it gives different answers on the same input{}. In one run, {}",
                            may_be_of_size ? ", though a short call is right"
                                           : ", so the size is probably not the cause",
                            seen.reason);
}

// For an output that does not repeat.
class RepeatWeigher {
public:
    RepeatWeigher(Execution& first, const Case& tried, Reruns& reruns)
        : first_(first), seen_(first.seen), tried_(tried), reruns_(reruns),
          output_(*tried.job.call.value().buffer_named(seen_.buffer)), rows_(output_.shape.front()),
          first_bad_row_(static_cast<u64>(seen_.first_bad.value()) / output_.row_length()) {}

    Disagreement weigh(bool varies) {
        const bool is_rounding = has_detail(seen_, kWithinRounding);
        if (!varies && is_rounding && rounds_so_at_any_size()) {
            return Disagreement::only_rounding;
        }
        const std::string failed_control = run_control();
        if (varies) {
            first_.harness_error = !failed_control.empty() || is_rounding;
            add_varying(seen_, !first_.harness_error);
        } else if (is_rounding) {
            make_error(first_,
                       formatted("the rows of '{}' differ by no more than rounding, and alike "
                                 "in two runs. If the code may sum them in different "
                                 "orders, give it an 'rtol' and an 'atol'",
                                 seen_.buffer));
        } else if (!failed_control.empty()) {
            make_error(first_, formatted("the control failed: {}. Either it is wrong at every "
                                         "size, or it does not treat all rows alike, and needs the "
                                         "check 'reference' or 'written'",
                                         failed_control));
        } else if (may_work_in_blocks()) {
            make_error(first_, formatted("'{}' stops repeating where a block of rows could begin. "
                                         "Either the code is wrong there, even when small, or it "
                                         "works in blocks, and needs the check 'reference', or a "
                                         "shape with one block in each row",
                                         seen_.buffer));
        }
        return Disagreement::settled;
    }

private:
    bool is_in_tail() const { return rows_ - first_bad_row_ < std::min(kLargestBlock, rows_ / 2); }

    // That must be shown, since in rows that are nearly alike a wrapped offset passes for rounding.
    bool rounds_so_at_any_size() {
        if (is_in_tail() && rows_ % kLargestBlock != 0) {
            // So near the start, there is no shorter call whose tail has the same data.
            return (first_bad_row_ < 2 * kRowsOfLikeTail && !suggests_size(seen_)) ||
                   short_call_with_like_tail_differs(false);
        }
        // Such as rows whose sums start at other alignments.
        const std::optional<ShortCase> control =
            short_case(tried_, seen_.buffer, kControlRows, reruns_.facts);
        return control && has_detail(reruns_.run(control->made).seen, kWithinRounding);
    }

    // Gives how it failed, if it did.
    std::string run_control() {
        const bool repeats_at_first = first_bad_row_ > kRowPeriod + 1;
        const std::optional<ShortCase> control =
            short_case(tried_, seen_.buffer,
                       repeats_at_first ? std::min(first_bad_row_, kControlRows) : kControlRows,
                       reruns_.facts);
        const Execution controlled =
            control ? reruns_.run_allowing_rounding(control->made) : Execution{};
        if (!control || !has_answer(controlled)) {
            return repeats_at_first
                       ? ""
                       : formatted("not even the second period of '{}' is like its first",
                                   seen_.buffer);
        }
        if (!is_right(controlled)) {
            return formatted("'{}' does not repeat with {} either", seen_.buffer, control->setting);
        }
        seen_.details.emplace_back("right_with", control->setting);
        return {};
    }

    bool may_work_in_blocks() {
        // What is left as it was filled is no other way of treating a row.
        if (seen_.unwritten != 0U) {
            return false;
        }
        if (first_bad_row_ <= kLargestBlock && first_bad_row_ % kSmallestBlock == 0 &&
            !suggests_size(seen_)) {
            return true;
        }
        return is_in_tail() && short_call_with_like_tail_differs(true);
    }

    // Several, since a tail may give the usual result by chance. The last has the same data too.
    bool short_call_with_like_tail_differs(bool allows_rounding) {
        u64 block = kLargestBlock;
        while (block > kSmallestBlock && 4 * block > first_bad_row_) {
            block /= 2;
        }
        return std::ranges::any_of(
            std::array{2 * block + rows_ % block, 3 * block + rows_ % block,
                       kRowsOfLikeTail + rows_ % kRowsOfLikeTail},
            [&](u64 rows) {
                const std::optional<ShortCase> control =
                    rows <= first_bad_row_ ? short_case(tried_, seen_.buffer, rows, reruns_.facts)
                                           : std::nullopt;
                if (!control) {
                    return false;
                }
                const Observation other =
                    (allows_rounding ? reruns_.run_allowing_rounding(control->made)
                                     : reruns_.run(control->made))
                        .seen;
                // One that goes wrong sooner has met a bug of its own.
                return other.outcome == Outcome::wrong_result &&
                       other.check == CheckKind::repeats &&
                       control->rows -
                               static_cast<u64>(other.first_bad.value()) / output_.row_length() <=
                           block;
            });
    }

    Execution& first_;
    Observation& seen_;
    const Case& tried_;
    Reruns& reruns_;
    const UserArgument& output_;
    u64 rows_;
    u64 first_bad_row_;
};

} // namespace

Disagreement weigh_disagreement(Execution& first, const Case& tried, Reruns& reruns) {
    Observation& seen = first.seen;
    const bool is_comparison =
        seen.check == CheckKind::repeats || seen.check == CheckKind::reference;
    if (seen.outcome != Outcome::wrong_result || has_detail(seen, kDiffersFromSmallRun) ||
        !(is_comparison || suggests(seen, {Cause::rounding}))) {
        return Disagreement::settled;
    }
    const Execution second = reruns.run(tried);
    // What a wrapped offset misses is left to chance, but where it starts is not.
    const bool varies = has_answer(second) && !is_same_answer(seen, second.seen) &&
                        !(seen.first_bad == second.seen.first_bad && suggests_wrap(seen) &&
                          !has_detail(seen, kWithinRounding));
    if (seen.check == CheckKind::repeats) {
        return RepeatWeigher(first, tried, reruns).weigh(varies);
    }
    if (varies) {
        add_varying(seen, false);
    }
    return Disagreement::settled;
}

} // namespace culimit
