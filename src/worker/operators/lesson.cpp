#include "worker/operators/lesson.h"

namespace culimit {
namespace {

TestOperator small_test(const OperatorBench& bench, TestOperator test, u64 period, u64 periods) {
    if (test.stride != 0) {
        test.stride =
            least_stride(bench.declared, test) + periods * kStrideStep + test.stride % kStrideStep;
    } else {
        test.length = periods * period + (test.length < kSecondRunPeriods * period
                                              ? 0
                                              : (test.length - kSecondRunPeriods * period) %
                                                    (kPeriodsBetweenRuns * period));
    }
    return test;
}

// Of the results that the runs have gained.
void compare_small_runs(Lesson& lesson, const OperatorRun& first, Checker& checker) {
    const OperatorRun& second = *lesson.run;
    if (first.results.size() != second.results.size()) {
        throw std::runtime_error("the number of its results changes with the size");
    }
    for (std::size_t at = lesson.results.size(); at < second.results.size(); ++at) {
        const Tensor& small = second.results[at];
        LearntResult& result = lesson.results.emplace_back(
            LearntResult{small, growth_between(first.results[at], small)});
        if (!result.growth || first.results[at].elements() == 0) {
            continue;
        }
        result.rounding = rounding_of(small.type, second.inputs);
        result.typical = is_floating(small.type) ? typical_value(checker, small) : 0;
        const auto verify = [&](const TensorReference& reference) {
            return verify_against(checker, small, first.results[at],
                                  folds_onto(first.results[at], small, *result.growth), reference);
        };
        TensorReference reference = reference_for(result, result.rounding);
        const Tally tally = verify(reference);
        result.repeats = tally.mismatches == 0;
        result.small_error = double_from(tally.largest_error_bits);
        u64 unwritten = tally.unwritten;
        // A narrow type may rightly hold the poison here and there, but not everywhere.
        if (!std::exchange(reference.is_poison_sure, true)) {
            unwritten = verify(reference).unwritten == small.elements() ? small.elements() : 0;
        }
        if (unwritten != 0 && lesson.flaw.empty()) {
            lesson.flaw =
                formatted("{} of the {} of its {} were never written", with_commas(unwritten),
                          counted(small.elements(), "element"), small.name);
            lesson.flawed_result = small.name;
        }
    }
}

} // namespace

TensorReference reference_for(const LearntResult& result, double tolerance) {
    const ElementType type = result.small.type;
    return {0, result.typical, tolerance, kHeapPoison & element_mask(size_of(type)),
            size_of(type) >= (is_floating(type) ? 2 : 4)};
}

Lesson learn(const OperatorBench& bench, const TestOperator& test, OperatorData data) {
    OperatorRun first(bench, small_test(bench, test, data.period, kFirstRunPeriods), data);
    Lesson lesson{data, std::make_unique<OperatorRun>(
                            bench, small_test(bench, test, data.period, kSecondRunPeriods), data)};
    first.forward();
    lesson.run->forward();
    if (first.results.empty()) {
        throw std::runtime_error("it returned no array; mark an input that it changes as in_place");
    }
    compare_small_runs(lesson, first, bench.checker);
    const auto takes_gradient = [](const LearntResult& one) { return one.small.has_gradient; };
    if (bench.declared.has_backward && std::ranges::none_of(lesson.results, takes_gradient)) {
        throw std::runtime_error(
            "it is declared with a backward pass, and no output has a gradient");
    }
    lesson.has_backward = bench.declared.has_backward && lesson.flaw.empty() &&
                          std::ranges::all_of(lesson.results, [&](const LearntResult& one) {
                              return one.growth || !takes_gradient(one);
                          });
    if (lesson.has_backward) {
        first.backward(lesson.results);
        lesson.run->backward(lesson.results);
        compare_small_runs(lesson, first, bench.checker);
    }
    if (std::string stray = bench.calls.heap().take_stray_write(); lesson.flaw.empty()) {
        lesson.flaw = std::move(stray);
    }
    return lesson;
}

bool suits_long_period(u64 length, u64 short_period) {
    constexpr u64 kLeastPeriods = 64;
    return length / kLongPeriodFactor / kLeastPeriods >= short_period;
}

Lesson improved(Lesson plain, const OperatorBench& bench, const TestOperator& test) {
    Lesson best = std::move(plain);
    const auto is_wanting = [&] {
        return best.flaw.empty() && best.checkable() < best.results.size();
    };
    const auto consider = [&](OperatorData data) {
        try {
            if (Lesson other = learn(bench, test, data);
                other.flaw.empty() && other.checkable() > best.checkable()) {
                best = std::move(other);
            }
        } catch (const DeviceError& error) {
            // Zeros may be no valid input.
            if (!error.is_declined) {
                throw;
            }
        }
    };
    if (test.stride != 0) {
        return best;
    }
    const auto grows_unchecked = [](const LearntResult& one) {
        return !one.repeats && one.grows();
    };
    if (is_wanting() && suits_long_period(test.length, best.data.period) &&
        std::ranges::any_of(best.results, grows_unchecked)) {
        consider({best.data.period * kLongPeriodFactor});
    }
    if (is_wanting() && !test.is_dense && best.has_backward) {
        consider({best.data.period, EmptyMiddle::gradients});
    }
    if (is_wanting() && !test.is_dense) {
        consider({best.data.period, EmptyMiddle::gradients_and_inputs});
    }
    return best;
}

} // namespace culimit
