// What a hunt adds to a report: what it covered, and what it found.
#pragma once

#include "model/result/result.h"

namespace culimit {

inline constexpr std::string_view kHuntScenario = "hunt";
inline constexpr std::string_view kFindingsFile = "findings.json";
// Keys of a case's details: the boundary that it was made to cross, or else its kind of shape; and
// its class of shapes, where its kernels could not be named.
inline constexpr std::string_view kAimDetail = "aim";
inline constexpr std::string_view kShapeClassDetail = "shape_class";
// Of a case that failed.
inline constexpr std::string_view kTriggerDetail = "trigger";

struct RoutineCoverage {
    u64 kernels = 0;
    u64 cases = 0;
    // Why its search ended before the hunt did.
    std::string ended;

    static void fields(auto& self, auto&& visit) {
        visit("kernels", self.kernels);
        visit("cases", self.cases);
        visit("ended", self.ended);
    }
};

struct OperatorCoverage {
    // Both are of the cases that could be checked.
    u64 cases = 0;
    u64 most_elements = 0;
    // The results that repeated along no axis that was enlarged.
    std::vector<std::string> unchecked;
    // Why a failure was not made a finding.
    std::string doubt;
    std::string ended;

    static void fields(auto& self, auto&& visit) {
        visit("cases", self.cases);
        visit("most_elements", self.most_elements);
        visit("unchecked", self.unchecked);
        visit("doubt", self.doubt);
        visit("ended", self.ended);
    }
};

struct GrowthPoint {
    double t_s = 0;
    u64 kernels = 0;
    u64 cases = 0;

    static void fields(auto& self, auto&& visit) {
        visit("t_s", self.t_s);
        visit("kernels", self.kernels);
        visit("cases", self.cases);
    }
};

// Calls that were new, and were not run.
struct LeftOut {
    std::string routine;
    SkipCause cause = SkipCause::unsupported;
    // The name of the known fault that they would have met.
    std::string known;
    u64 calls = 0;
    // Of the first.
    std::string reason;

    static void fields(auto& self, auto&& visit) {
        visit("routine", self.routine);
        visit("cause", self.cause);
        visit("known", self.known);
        visit("calls", self.calls);
        visit("reason", self.reason);
    }
};

// A limit that a library states by refusing a call cleanly.
struct Refusal {
    std::string call;
    std::string reason;
    // Those of the cases that it refused.
    std::vector<std::string> aims;
    std::string first_case;

    static void fields(auto& self, auto&& visit) {
        visit("call", self.call);
        visit("reason", self.reason);
        visit("aims", self.aims);
        visit("first_case", self.first_case);
    }
};

// One size of a workload's call, and the values of it at which the call was wrong.
struct ExposedCall {
    std::string id;
    std::string dimension;
    std::vector<i64> sizes;
    u64 tried = 0;

    static void fields(auto& self, auto&& visit) {
        visit("id", self.id);
        visit("dimension", self.dimension);
        visit("sizes", self.sizes);
        visit("tried", self.tried);
    }
};

// A bug that a workload can meet.
struct Exposure {
    std::string known;
    std::string title;
    std::string fixed_in;
    std::string workaround;
    std::vector<ExposedCall> calls;

    static void fields(auto& self, auto&& visit) {
        visit("known", self.known);
        visit("title", self.title);
        visit("fixed_in", self.fixed_in);
        visit("workaround", self.workaround);
        visit("calls", self.calls);
    }
};

struct Coverage {
    // Both count only cases that ran.
    u64 kernels = 0;
    u64 cases = 0;
    // The calls whose kernels were asked for.
    u64 asked = 0;
    // Of the compiler: the random programs that were checked, their operations, and the CPU time
    // inside NVRTC.
    std::optional<u64> programs;
    std::optional<u64> operations;
    std::optional<u64> compiler_cpu_ms;
    // How many operators had a case that could be checked.
    std::optional<u64> operators;
    Named<OperatorCoverage> by_operator;
    Named<RoutineCoverage> routines;
    std::vector<GrowthPoint> growth;
    std::vector<LeftOut> left_out;
    std::vector<Refusal> refusals;
    std::vector<Exposure> exposures;

    // Counts it with those of the same routine and cause.
    void leave_out(const LeftOut& calls);

    static void fields(auto& self, auto&& visit) {
        visit("kernels", self.kernels);
        visit("cases", self.cases);
        visit("asked", self.asked);
        visit("programs", self.programs);
        visit("operations", self.operations);
        visit("compiler_cpu_ms", self.compiler_cpu_ms);
        visit("operators", self.operators);
        visit("by_operator", self.by_operator);
        visit("routines", self.routines);
        visit("growth", self.growth);
        visit("left_out", self.left_out);
        visit("refusals", self.refusals);
        visit("exposures", self.exposures);
    }
};

// One of the report's cases, with the parameters that a scenario must set.
struct CaseReference {
    std::string id;
    std::string probe;
    Named<Scalar> params;

    static void fields(auto& self, auto&& visit) {
        visit("id", self.id);
        visit("probe", self.probe);
        visit("params", self.params);
    }
};

// What a call was stretched by, to cross a boundary.
enum class Trigger { small_shapes, long_dimension, wide_input, wide_output };

constexpr auto names_of(Trigger /*tag*/) {
    return std::to_array<std::string_view>(
        {"small_shapes", "long_dimension", "wide_input", "wide_output"});
}

// What came of the search for a call with no gaps that shows a bug of wide strides too.
enum class DenseTwin { not_tried, right, shows_it };

constexpr auto names_of(DenseTwin /*tag*/) {
    return std::to_array<std::string_view>({"not_tried", "right", "shows_it"});
}

// Values that are wrong and values that are misplaced are one kind of failure.
inline Outcome kind_of_failure(Outcome outcome) {
    return outcome == Outcome::out_of_bounds ? Outcome::wrong_result : outcome;
}

// All of a finding's cause but its kernels.
struct Symptom {
    std::string probe;
    Outcome kind;
    // What set off a failure that was not examined is not known.
    std::optional<Trigger> trigger;

    // For Finding::cause.
    std::string with_families(const std::string& families) const;
    bool operator==(const Symptom& other) const = default;
};

struct Finding {
    std::string title;
    // Such as "libraries".
    std::string target;
    std::string call;
    std::string kernel;
    // What its failures share, in words that stay the same from hunt to hunt.
    std::string cause;
    Outcome outcome = Outcome::wrong_result;
    // The cases that failed in this way.
    u64 count = 0;
    std::string known;
    // How often its case was run again, and how often it failed again.
    u64 repeats = 0;
    u64 failed_repeats = 0;
    CaseReference example;
    std::optional<CaseReference> nearest_ok;
    std::optional<Trigger> trigger;
    // Of a finding with a wide stride, and the call that says so.
    std::optional<DenseTwin> dense;
    std::optional<CaseReference> dense_case;
    // The hunt was stopped before it could look into the failure.
    std::optional<bool> is_unexamined;
    // These four are of the compiler. The source is the shrunk program in that language.
    std::string language;
    std::string source;
    std::string pattern;
    std::string workaround;
    // Of an operator: what was wrong, and the memory that it takes to meet that.
    std::string result;
    std::optional<u64> bytes;

    Symptom symptom() const { return {example.probe, kind_of_failure(outcome), trigger}; }

    static void fields(auto& self, auto&& visit) {
        visit("title", self.title);
        visit("target", self.target);
        visit("call", self.call);
        visit("kernel", self.kernel);
        visit("cause", self.cause);
        visit("outcome", self.outcome);
        visit("count", self.count);
        visit("known", self.known);
        visit("repeats", self.repeats);
        visit("failed_repeats", self.failed_repeats);
        visit("case", self.example);
        visit("nearest_ok", self.nearest_ok);
        visit("trigger", self.trigger);
        visit("dense", self.dense);
        visit("dense_case", self.dense_case);
        visit("unexamined", self.is_unexamined);
        visit("language", self.language);
        visit("source", self.source);
        visit("pattern", self.pattern);
        visit("workaround", self.workaround);
        visit("result", self.result);
        visit("bytes", self.bytes);
    }
};

// For a reader: a stored finding may have its trigger only in the words of its cause.
Finding migrated(Finding stored);

struct HuntRecord {
    Coverage coverage;
    std::vector<Finding> findings;

    // Adds it, or replaces the finding of the same cause and known fault. Those that say how much
    // memory they take stand in the order of that.
    void keep(Finding finding);
    // The one that such a failure counts with, or else a new one with only its cause.
    Finding finding_for(const Result& failure, std::optional<Trigger> trigger) const;
};

// None where the case passed, or was stored without one.
std::optional<Trigger> trigger_of(const Result& result);

// Its kernels, or else its class of shapes.
std::string_view identity_of(const Result& result);

// Empty where the details have no such text.
std::string_view detail_text(const Named<Scalar>& details, std::string_view key);
inline std::string_view detail_text(const Result& result, std::string_view key) {
    return detail_text(result.seen.details, key);
}

} // namespace culimit
