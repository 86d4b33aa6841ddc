#include "runner/hunt/operators/failing_size.h"

#include "model/result/hunt_record.h"
#include "model/result/unexamined_findings.h"
#include "probes/operator.h"
#include "support/bisect.h"

#include <bit>

namespace culimit {
namespace {

u64& dial_of(TestOperator& test) {
    return test.stride != 0 ? test.stride : test.length;
}

bool is_like(const Result& one, const Result& other) {
    return kind_of_failure(one.seen.outcome) == kind_of_failure(other.seen.outcome) &&
           is_in_backward_pass(one) == is_in_backward_pass(other);
}

// Whether a few values are wrong in every period, as those at a kink of the function are once
// another kernel rounds them to its other side.
bool is_scattered(const Result& failure) {
    const Observation& seen = failure.seen;
    const u64 wrong = seen.mismatches.value_or(0);
    const auto span = static_cast<u64>(seen.last_bad.value_or(0) - seen.first_bad.value_or(0));
    const u64 period = detail_number(failure, kPeriodDetail).value_or(1);
    const std::optional<u64> from = detail_number(failure, kWrongFromDetail);
    return seen.unwritten == 0U && wrong < span / 16 &&
           (!from || (*from / period < kLeastCasePeriods &&
                      wrong >= test_reached_by(failure).length / period / 4));
}

bool checks_and_passes(const Result& result, const Result& failure) {
    return result.verdict == Verdict::pass &&
           find_named(result.seen.details,
                      formatted("{}{}", kUncheckedDetail, detail_text(failure, kResultDetail))) ==
               nullptr;
}

class FailingSizeSearch {
public:
    FailingSizeSearch(const Result& failure, const DeclaredOperator& declared,
                      const OperatorAttempt& attempt)
        : attempt_(attempt), test_(test_reached_by(failure)), found_{failure} {
        const bool is_stride = test_.stride != 0;
        test_.longest_ms = kLongestOperatorMs;
        step_ = is_stride
                    ? kStrideStep
                    : std::ranges::find(declared.axes, test_.axis, &DeclaredAxis::name)->multiple;
        period_ = is_stride ? step_ : detail_number(failure, kPeriodDetail).value_or(step_);
        const u64 least = is_stride ? least_stride(declared, test_) + kLeastCasePeriods * step_
                                    : kLeastCasePeriods * period_;
        bracket_ = {static_cast<i64>(least), static_cast<i64>(dial_of(test_))};
    }

    FailingSize find(std::optional<ElementType> wider) {
        if (wider && is_scattered(found_.failure)) {
            doubt_if_right_in(*wider);
        }
        const i64 first_size = bracket_.bad;
        const std::vector<u64> likely = likely_sizes();
        // Mostly it begins at the first wrong place, or where the largest tensor passed a boundary.
        for (const u64 guess : std::span(likely).first(2)) {
            for (const i64 size : around({guess}, period_)) {
                narrow_at(size);
            }
        }
        // A result that depends on the whole axis, as a mean does, repeats only with whole periods.
        for (const u64 step : {period_, step_}) {
            bracket_ = bisect(
                bracket_, [&](i64 size) { return is_bad(size); }, step, around(likely, step));
        }
        doubt_if_vague_far_from(bracket_.good);
        doubt_if_vague_far_from(bracket_.bad);
        if (!has_lower_end_ && is_bad(bracket_.good) == true) {
            found_.doubt = "it differs from the small runs at the very next size, so they do not "
                           "show how it repeats";
        }
        repeat(first_size);
        return std::move(found_);
    }

private:
    bool is_settled() const { return found_.harm || !found_.doubt.empty(); }

    void doubt_if_right_in(ElementType type) {
        TestOperator test = test_;
        test.type = type;
        std::optional<Result> result = attempt_(test, 0);
        if (result && harmed_device(*result)) {
            found_.harm = std::move(result);
        } else if (result && checks_and_passes(*result, found_.failure)) {
            found_.doubt = formatted("a few values differ in every period, and none does in {}: {}",
                                     name_of(type), found_.failure.seen.reason);
        }
    }

    // A sum that loses its first term may be off by little too, but only next to where that begins.
    void doubt_if_vague_far_from(i64 size) {
        for (const auto& [vague_size, reason] : vague_) {
            if (Bracket{vague_size, size}.width() > 2 * period_) {
                found_.doubt = "its error grows by degrees, as rounding does: " + reason;
            }
        }
    }

    // The multiples of the step on both sides of each.
    static std::vector<i64> around(const std::vector<u64>& sizes, u64 step) {
        std::vector<i64> both;
        for (const u64 size : sizes) {
            both.insert(both.end(), {static_cast<i64>(size / step * step),
                                     static_cast<i64>((size / step + 1) * step)});
        }
        return both;
    }

    void repeat(i64 first_size) {
        constexpr u64 kFewElements = 16;
        const Observation before = found_.failure.seen;
        const bool is_few =
            before.mismatches.value_or(kFewElements) < kFewElements && before.unwritten == 0U;
        const bool moves = is_few && !is_settled() && moves_with_same_data(found_.failure);
        // Where it begins may depend on the data, and then only the first size is sure to show it.
        for (const i64 size : {bracket_.bad, first_size, first_size}) {
            if (found_.failed_repeats == 0 && !is_settled()) {
                found_.failed_repeats = is_bad(size, ++found_.repeats) == true ? 1 : 0;
            }
        }
        if (!is_settled() && is_few && (moves || found_.failed_repeats == 0)) {
            found_.doubt =
                "a few elements differ, and not the same ones each time, as in an operator "
                "that draws random numbers: " +
                before.reason;
        }
        found_.is_hidden = found_.failed_repeats == 0 && found_.other.has_value();
    }

    // A wrong index spoils the same elements again, or nearly so where threads race for them.
    bool moves_with_same_data(const Result& failure) {
        std::optional<Result> again = attempt_(operator_test_of(failure.params), 0);
        if (!again || harmed_device(*again)) {
            found_.harm = std::move(again);
            return false;
        }
        const i64 first = failure.seen.first_bad.value_or(0);
        return !again->seen.first_bad || std::abs(*again->seen.first_bad - first) > first / 64;
    }

    void narrow_at(i64 size) {
        if (size > bracket_.good && size < bracket_.bad) {
            if (const std::optional<bool> bad = is_bad(size)) {
                (*bad ? bracket_.bad : bracket_.good) = size;
            }
        }
    }

    // The first two are the likeliest.
    std::vector<u64> likely_sizes() const {
        const u64 elements = detail_number(found_.failure, kElementsDetail).value_or(1);
        const auto size_with = [&](u64 boundary) {
            return test_.stride != 0 ? test_.stride - std::min(test_.stride, (elements - boundary) /
                                                                                 (test_.length - 1))
                                     : static_cast<u64>(u128{test_.length} * boundary / elements);
        };
        std::vector<u64> sizes{detail_number(found_.failure, kWrongFromDetail).value_or(0)};
        for (u64 boundary = std::bit_floor(elements); boundary >= u64{1} << 15; boundary /= 2) {
            if (boundary >= u64{1} << 29 || boundary <= u64{1} << 16) {
                sizes.push_back(size_with(boundary));
            }
        }
        // The axis itself, at a power of two or at the limit of a grid.
        for (unsigned power = 15; power <= 26; ++power) {
            const u64 boundary = u64{1} << power;
            sizes.insert(sizes.end(), {boundary, boundary - (boundary >> 16)});
        }
        return sizes;
    }

    // None where the attempt cannot tell.
    std::optional<bool> is_bad(i64 size, u64 pass = 0) {
        TestOperator test = test_;
        dial_of(test) = static_cast<u64>(size);
        std::optional<Result> result = is_settled() ? std::nullopt : attempt_(test, pass);
        if (!result) {
            return std::nullopt;
        }
        if (harmed_device(*result)) {
            found_.harm = std::move(result);
        } else if (may_be_rounding(*result)) {
            vague_.emplace_back(size, result->seen.reason);
            doubt_if_vague_far_from(size);
        } else if (needs_finding(*result) && is_like(*result, found_.failure)) {
            // It may have failed at one of the shorter calls that come first.
            if (detail_number(*result, kReachedDetail) == size) {
                found_.failure = std::move(*result);
                found_.failure.evidence_run = pass != 0 ? std::optional(pass) : std::nullopt;
            }
            return true;
        } else if (needs_finding(*result) || checks_and_passes(*result, found_.failure)) {
            has_lower_end_ = true;
            if (needs_finding(*result)) {
                found_.other = std::move(result);
                found_.neighbour.reset();
            } else if (pass == 0) {
                found_.neighbour = std::move(result);
            }
            return false;
        }
        return std::nullopt;
    }

    const OperatorAttempt& attempt_;
    TestOperator test_;
    FailingSize found_;
    u64 step_;
    u64 period_;
    Bracket bracket_{};
    // The sizes whose error rounding may explain, and what each said.
    std::vector<std::pair<i64, std::string>> vague_;
    // Whether some size has been seen not to fail in this way.
    bool has_lower_end_ = false;
};

} // namespace

std::optional<u64> detail_number(const Result& result, std::string_view key) {
    const i64* const number = std::get_if<i64>(find_named(result.seen.details, key));
    return number != nullptr ? std::optional<u64>(*number) : std::nullopt;
}

bool is_in_backward_pass(const Result& failure) {
    return detail_text(failure, kResultDetail).starts_with("grad");
}

bool may_be_rounding(const Result& result) {
    return result.verdict == Verdict::skip &&
           find_named(result.seen.details, kRoundingDetail) != nullptr;
}

bool harmed_device(const Result& result) {
    return contains(std::array{Outcome::fault, Outcome::timeout, Outcome::crash},
                    result.seen.outcome);
}

TestOperator test_reached_by(const Result& result) {
    TestOperator test = operator_test_of(result.params);
    if (const std::optional<u64> reached = detail_number(result, kReachedDetail)) {
        dial_of(test) = *reached;
        test.elements = 0;
    }
    return test;
}

std::optional<ElementType> wider_type(const DeclaredOperator& declared,
                                      std::optional<ElementType> type) {
    const auto wider = std::ranges::find_if(
        declared.types, [&](ElementType one) { return type && size_of(one) > size_of(*type); });
    return wider != declared.types.end() ? std::optional(*wider) : std::nullopt;
}

FailingSize find_failing_size(const Result& failure, const DeclaredOperator& declared,
                              const OperatorAttempt& attempt) {
    if (harmed_device(failure) || find_named(failure.seen.details, kSmallSizesDetail) != nullptr) {
        return {failure};
    }
    return FailingSizeSearch(failure, declared, attempt)
        .find(wider_type(declared, operator_test_of(failure.params).type));
}

} // namespace culimit
