#include "worker/checks/thread_sums.h"

#include "model/data/boundary.h"
#include "model/data/index_sums.h"

namespace culimit {
namespace {

bool same_threads(const Tally& left, const Tally& right) {
    return same_indices(left, right) && left.square_sum == right.square_sum;
}

// The start of the one run of neighbouring threads that has these sums, if there is one.
std::optional<i64> locate_run(const Tally& run, u64 threads) {
    if (run.count == 0 || run.count > threads) {
        return std::nullopt;
    }
    const auto total = [](const Tally& sums) {
        return sums.low_word_sum + (sums.high_word_sum << 32);
    };
    const u64 from_sum =
        (total(run) - total(index_sums(0, static_cast<i64>(run.count)))) / run.count;
    // The sum of a long run has wrapped; the usual long run is the tail.
    for (const u64 first : {from_sum, threads - run.count}) {
        if (first <= threads - run.count &&
            same_threads(
                run, index_sums(static_cast<i64>(first), static_cast<i64>(first + run.count)))) {
            return static_cast<i64>(first);
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Observation> examine_thread_sums(const Tally& answers, u64 threads) {
    const Tally asked = index_sums(0, static_cast<i64>(threads));
    if (same_threads(answers, asked)) {
        return std::nullopt;
    }
    Observation seen{.outcome = Outcome::wrong_result};
    if (answers.count == threads) {
        seen.reason = formatted("{} ran, but some had another's index, so others never ran",
                                counted(threads, "thread"));
        return seen;
    }
    const bool missing = answers.count < threads;
    Tally difference = missing ? asked : answers;
    add_sums(difference, missing ? answers : asked, -1);
    seen.mismatches = difference.count;
    seen.reason = formatted("{} of {} {}", with_commas(difference.count),
                            counted(threads, "thread"), missing ? "did not run" : "ran twice");
    seen.first_bad = locate_run(difference, threads);
    if (seen.first_bad) {
        seen.last_bad = *seen.first_bad + static_cast<i64>(difference.count) - 1;
        seen.boundary = nearest_boundary(*seen.first_bad, threads, 1);
        seen.reason +=
            formatted("; the first is thread {} ({})", with_commas(*seen.first_bad), seen.boundary);
    }
    return seen;
}

} // namespace culimit
