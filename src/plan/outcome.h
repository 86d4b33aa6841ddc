// What happened when a plan ran, and what its scenario said should happen.
#pragma once

#include "support/names.h"

#include <optional>

namespace culimit {

enum class Outcome { ok, wrong_result, out_of_bounds, refused, fault, crash, timeout, not_run };

constexpr auto names_of(Outcome /*tag*/) {
    return std::to_array<std::string_view>(
        {"ok", "wrong_result", "out_of_bounds", "refused", "fault", "crash", "timeout", "not_run"});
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
    not_reached
};

constexpr auto names_of(SkipCause /*tag*/) {
    return std::to_array<std::string_view>({"memory", "host_memory", "max_memory", "max_managed",
                                            "allow_faults", "watchdog", "unsupported", "no_library",
                                            "sweep_ended", "no_limit", "not_reached"});
}

struct Skip {
    SkipCause cause;
    std::string reason;
};

inline constexpr std::string_view kOutOfMemory = "CUDA_ERROR_OUT_OF_MEMORY";

struct Expectation {
    std::vector<Outcome> outcomes;
    std::optional<i64> first_bad;
    // Any of these; with none, any error.
    std::vector<std::string> errors;

    // "INVALID_VALUE" stands for CUDA_ERROR_INVALID_VALUE.
    bool allows_error(std::string_view error) const {
        const std::string seen = lowered(error);
        return errors.empty() ||
               std::any_of(errors.begin(), errors.end(), [&](const std::string& name) {
                   const std::string wanted = lowered(name);
                   return seen == wanted || seen.ends_with("_error_" + wanted) ||
                          seen.ends_with("_status_" + wanted);
               });
    }

    static void fields(auto& self, auto&& visit) {
        visit("outcome", self.outcomes);
        visit("first_bad", self.first_bad);
        visit("error", self.errors);
    }
};

// Such as "ok or wrong_result at index 4".
std::string describe(const std::vector<Expectation>& expectations);

} // namespace culimit
