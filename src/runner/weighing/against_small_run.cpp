#include "runner/weighing/against_small_run.h"

#include "scenario/user_code/small_case.h"

namespace culimit {
namespace {

// The smallest is the least likely to share a bug. The others are for code that needs round sizes.
constexpr std::array<u64, 3> kSmallRunSizes{kRowPeriod + 1, 4096, 65536};

Case held_against(Case large, const ShortCase& small) {
    large.job.controls.small_run = as_small_run(small);
    return large;
}

// Such code may also do nothing at a size that it does not take.
bool is_usable(const ShortCase& small, Reruns& reruns) {
    const Execution alone = reruns.run_allowing_rounding(small.made);
    return is_right(alone) && !alone.seen.proves_little;
}

void weigh_difference(Execution& large, const Case& tried, const ShortCase& small, Reruns& reruns) {
    const std::string& buffer = large.seen.buffer;
    const std::optional<ShortCase> twice = small_case(tried, 2 * small.rows, reruns.facts);
    const bool is_steady = twice && twice->rows > small.rows &&
                           is_right(reruns.run_allowing_rounding(held_against(twice->made, small)));
    const std::string advice = formatted(
        R"(If '{}' rightly depends on the size, as a mean over all rows does, give it "depends_on_size": true)",
        buffer);
    const bool is_close = has_detail(large.seen, kWithinLowerPrecision);
    if (!is_steady && !is_close) {
        make_error(large, formatted("the same rows give other results even at two small sizes. {}; "
                                    "otherwise the code is wrong at one of them",
                                    advice));
    } else if (is_close) {
        make_error(large,
                   formatted("the large result differs from the small one by more than rounding, "
                             "but by little, as it would if the code chose a lower precision. If "
                             "that is allowed, give '{}' a tolerance. {}",
                             buffer, advice));
    } else {
        large.seen.details.emplace_back("right_with", twice->setting);
    }
}

} // namespace

Execution run_against_small_run(const Case& tried, bool timed, Reruns& reruns) {
    Case alone = tried;
    if (output_to_hold(tried.job.call.value()) != nullptr) {
        alone.job.controls.lack = "the scenario allows no smaller call on the same data";
    }
    u64 rows_tried = 0;
    for (const u64 rows : kSmallRunSizes) {
        const std::optional<ShortCase> small = small_case(tried, rows, reruns.facts);
        if (!small || small->rows <= rows_tried) {
            continue;
        }
        rows_tried = small->rows;
        Execution execution = reruns.run(held_against(tried, *small), timed);
        const bool differs = has_detail(execution.seen, kDiffersFromSmallRun);
        const bool is_of_use =
            !execution.small_run_failed && (!differs || is_usable(*small, reruns));
        if (!is_of_use && !reruns.has_hurt_device()) {
            alone.job.controls.lack = "it does not work with " + small->setting;
            continue;
        }
        if (!is_of_use) {
            make_error(execution,
                       formatted("the small run that its result is held against, with {}, faulted "
                                 "or hung. If the code does not take that size, leave it out with "
                                 "the case's 'where'",
                                 small->setting));
        } else if (differs) {
            weigh_difference(execution, tried, *small, reruns);
        }
        if (differs || is_right(execution)) {
            execution.seen.details.emplace_back(kSmallRunRows, static_cast<i64>(small->rows));
        }
        return execution;
    }
    return reruns.run(alone, timed);
}

} // namespace culimit
