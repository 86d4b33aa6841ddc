// What happened when a plan ran, and what its scenario said should happen.
#pragma once

#include "support/names.h"

#include <optional>

namespace culimit {

// Where the right answer comes from: a formula, the same call on tightly packed operands, a
// function of the user's, or the output's own first period. The last asks only that each element be
// written. Each proves less than those before it.
enum class CheckKind { exact, compact, reference, repeats, written };

constexpr auto names_of(CheckKind /*tag*/) {
    return std::to_array<std::string_view>({"exact", "compact", "reference", "repeats", "written"});
}

enum class Outcome {
    ok,
    wrong_result,
    out_of_bounds,
    hazard,
    refused,
    fault,
    crash,
    timeout,
    not_run
};

constexpr auto names_of(Outcome /*tag*/) {
    return std::to_array<std::string_view>({"ok", "wrong_result", "out_of_bounds", "hazard",
                                            "refused", "fault", "crash", "timeout", "not_run"});
}

enum class SkipCause {
    memory,
    host_memory,
    max_memory,
    max_managed,
    allow_faults,
    watchdog,
    unsupported,
    no_library,
    sweep_ended,
    no_limit,
    not_reached,
    address_space,
    inconclusive,
    no_rank
};

constexpr auto names_of(SkipCause /*tag*/) {
    return std::to_array<std::string_view>({"memory", "host_memory", "max_memory", "max_managed",
                                            "allow_faults", "watchdog", "unsupported", "no_library",
                                            "sweep_ended", "no_limit", "not_reached",
                                            "address_space", "inconclusive", "no_rank"});
}

struct Skip {
    SkipCause cause;
    std::string reason;
    // No card of this model could run the case.
    bool cannot_apply = false;
};

// What the evidence of a failure of a user's code can be consistent with.
enum class Cause {
    signed_wrap,
    unsigned_wrap,
    float_index,
    multiply_24,
    grid_limit,
    dropped_tail,
    overrun,
    stray_access,
    input_written,
    rounding,
    nan,
    misaligned,
    wrapped_read,
    nondeterministic
};

constexpr auto names_of(Cause /*tag*/) {
    return std::to_array<std::string_view>({"signed_wrap", "unsigned_wrap", "float_index",
                                            "multiply_24", "grid_limit", "dropped_tail", "overrun",
                                            "stray_access", "input_written", "rounding", "nan",
                                            "misaligned", "wrapped_read", "nondeterministic"});
}

inline constexpr std::string_view kOutOfMemory = "CUDA_ERROR_OUT_OF_MEMORY";
// A user's code asked for so much memory that the size must have overflowed.
inline constexpr std::string_view kImpossibleSize = "impossible_size";
inline constexpr std::string_view kWatchdogError = "CUDA_ERROR_LAUNCH_TIMEOUT";

struct Expectation {
    std::vector<Outcome> outcomes;
    std::optional<i64> first_bad;
    // Any of these; with none, any error.
    std::vector<std::string> errors;
    std::optional<Cause> diagnosis;
    // Whether the library must support the call, or must not. With neither, NOT_SUPPORTED is a skip
    // unless `errors` names it.
    std::optional<bool> supported;

    // "INVALID_VALUE" stands for CUDA_ERROR_INVALID_VALUE.
    bool allows_error(std::string_view error) const {
        const std::string seen = lowered(error);
        return errors.empty() ||
               std::any_of(errors.begin(), errors.end(), [&](const std::string& name) {
                   const std::string wanted = lowered(name);
                   return seen == wanted || seen.ends_with("_error_" + wanted) ||
                          seen.ends_with("_status_" + wanted) || seen == "cufft_" + wanted;
               });
    }

    static void fields(auto& self, auto&& visit) {
        visit("outcome", self.outcomes);
        visit("first_bad", self.first_bad);
        visit("error", self.errors);
        visit("diagnosis", self.diagnosis);
        visit("supported", self.supported);
    }
};

// Such as "ok or wrong_result at index 4".
std::string describe(const std::vector<Expectation>& expectations);

} // namespace culimit
