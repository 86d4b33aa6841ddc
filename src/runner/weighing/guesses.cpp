#include "runner/weighing/guesses.h"

#include "scenario/setting_reader.h"
#include "scenario/user_code/short_case.h"

namespace culimit {
namespace {

// As code does with a size that it was not written for.
bool has_declined(const Observation& seen) {
    constexpr std::array kOnPurpose{"CUDA_ERROR_ASSERT", "CUDA_ERROR_LAUNCH_FAILED",
                                    "CUDA_ERROR_MISALIGNED_ADDRESS"};
    return (seen.outcome == Outcome::refused && seen.error != kImpossibleSize) ||
           contains(kOnPurpose, seen.error) ||
           (seen.outcome == Outcome::crash && (seen.error.empty() || seen.error == "SIGABRT"));
}

// The buffer whose first axis is swept; null where none is.
const UserArgument* swept_buffer(const Case& tried) {
    for (const UserArgument& one : tried.job.call.value().arguments) {
        if (one.count &&
            std::ranges::any_of(names_in(first_axis_of(tried, one).expression()), is_name) &&
            one.data != DataKind::random) {
            return &one;
        }
    }
    return nullptr;
}

// With each axis but the last, such as the width of the rows, at its first value.
Case at_first_values(Case tried, const DeviceFacts& facts) {
    const std::shared_ptr<const CaseSpec> spec = tried.spec;
    for (std::size_t axis = 0; axis + 1 < spec->sweep.size(); ++axis) {
        const auto* const values = std::get_if<std::vector<Setting>>(&spec->sweep[axis].values);
        if (const std::optional<i64> first =
                values != nullptr ? plain_integer(values->front().written) : std::nullopt) {
            try {
                tried = case_with(tried, spec->sweep[axis].name, *first, facts).value_or(tried);
            } catch (const InputError&) {
                // Then it stays at its own.
            }
        }
    }
    return tried;
}

bool is_right_with_any(const Case& like, const std::vector<u64>& sizes, Reruns& trials) {
    constexpr u64 kLargestTrial = 2 * kGiB;
    const UserArgument* const buffer = swept_buffer(like);
    return buffer != nullptr && std::ranges::any_of(sizes, [&](u64 rows) {
               const std::optional<ShortCase> trial =
                   short_case(like, buffer->name, rows, trials.facts);
               if (!trial || (rows != sizes.front() && trial->made.bytes > kLargestTrial)) {
                   return false;
               }
               const Execution execution = trials.run_allowing_rounding(trial->made);
               return is_right(execution) && !has_detail(execution.seen, kOnlyNan);
           });
}

bool do_guesses_work(const Observation& seen, const Case& tried, Reruns& trials) {
    const UserArgument* const buffer = swept_buffer(tried);
    if (buffer == nullptr ||
        (seen.outcome == Outcome::refused && tried.job.call.value().is_kernel())) {
        return false;
    }
    if (has_declined(seen)) {
        const u64 rows = buffer->shape.front();
        return is_right_with_any(tried, {4096 + rows % 4096, 65536 + rows % 65536}, trials);
    }
    const std::vector<u64> round_sizes{256, 4096, 65536};
    const Case usual = at_first_values(tried, trials.facts);
    return is_right_with_any(usual, round_sizes, trials) ||
           (usual.job.params != tried.job.params && is_right_with_any(tried, round_sizes, trials));
}

std::string advice_for_output_read(std::string_view name) {
    return formatted(
        R"(If the code reads '{}', give it "data": "repeats", and if it does not also )"
        R"(write it, remove its "check")",
        name);
}

std::string advice_for(const Observation& seen, const UserCall& call) {
    const UserArgument* const buffer = call.buffer_named(seen.buffer);
    if (seen.outcome == Outcome::refused && call.is_kernel()) {
        return R"(Make "grid", "block" and "shared" those of your own launch)";
    }
    if (has_declined(seen)) {
        return R"(If the code takes only some sizes or values, change the sweep and the scalars, or add a condition such as "where": "n % 4096 == 0")";
    }
    if (seen.outcome != Outcome::wrong_result || buffer == nullptr) {
        return "Correct the types and shapes of the buffers, and the sizes that are passed";
    }
    if (!buffer->is_output()) {
        return formatted(R"(If the code writes '{}', give it "check": "repeats")", buffer->name);
    }
    return seen.unwritten == buffer->count ? advice_for_output_read(buffer->name)
                                           : formatted("Correct the type and shape of '{}', or the "
                                                       "size that is passed, which may count bytes",
                                                       buffer->name);
}

} // namespace

void weigh_guesses(Execution& execution, const Case& tried, Reruns& trials) {
    const Observation& seen = execution.seen;
    if (!tried.spec->has_guesses || !tried.spec->expect.empty() || execution.skip ||
        execution.harness_error) {
        return;
    }
    const auto blame_guess = [&](const std::string& advice) {
        make_error(execution,
                   formatted(R"(a guess of 'culimit init' may be wrong, since no small call )"
                             R"(of this kind works either. {}. If the guesses are right, )"
                             R"(delete the case's "guesses", and this is a failure)",
                             advice));
    };
    if (const Scalar* const name = find_named(seen.details, kOnlyNan);
        name != nullptr && is_right(execution)) {
        if (!do_guesses_work(seen, tried, trials)) {
            make_error(execution,
                       "a guess of 'culimit init' may be wrong, since an output holds only NaN. " +
                           advice_for_output_read(scalar_text(*name)) +
                           R"(. If an input must be positive, give it a "range")");
        }
    } else if (seen.outcome != Outcome::ok && !has_detail(seen, "right_with") &&
               !do_guesses_work(seen, tried, trials)) {
        blame_guess(advice_for(seen, tried.job.call.value()));
    }
}

} // namespace culimit
