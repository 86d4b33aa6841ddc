// A probe is a table of parameters and a pure function from their values to a Plan.
#pragma once

#include "model/device/facts.h"
#include "model/plan/plan.h"

#include <functional>

namespace culimit {

enum class ParameterKind { number, flag, choice, text, list, duration };

constexpr auto names_of(ParameterKind /*tag*/) {
    return std::to_array<std::string_view>(
        {"number", "flag", "choice", "text", "list", "duration"});
}

// What a parameter is to a library routine, and so how a hunt varies it. A routine's table lists
// them in this order.
enum class ParameterRole {
    interface,
    size,
    type,
    layout,
    stride,
    batch_stride,
    offset,
    workspace,
    scale,
    // One that few calls set, such as an epilogue.
    option,
    // What the case checks, or what it leaves in memory for the call.
    check,
    rank,
    other
};

struct ProbeInput;

// The parameters that go with a batch stride which may be 0, or may interleave its matrices.
struct BatchLayout {
    std::string_view leading;
    std::string_view count;
};

struct Parameter {
    std::string_view name;
    // As a scenario would write it. Empty where the parameter is required.
    std::string default_value;
    std::string help;
    ParameterKind kind = ParameterKind::number;
    i64 least = 1;
    i64 most = kLargestSize;
    // Of a text, these are the values that a hunt tries.
    std::vector<std::string_view> choices;
    ParameterRole role = ParameterRole::other;
    // Then the reader of users' calls takes it. It is no part of a case's values, and `find` does
    // not know it, so a var may have its name.
    bool is_read_apart = false;
    // Of its default, where a reproducer should work that out from the other sizes.
    std::optional<Quantity> formula;
    // Then it may be any number, whatever `least` and `most` say.
    bool allows_fractions = false;
    std::optional<BatchLayout> batch_layout;
    // Of one that only some calls of its routine have.
    std::function<bool(const ProbeInput&)> applies_if;

    bool applies_to(const ProbeInput& input) const { return !applies_if || applies_if(input); }
    bool is_required() const { return default_value.empty(); }
    bool is_word() const { return kind == ParameterKind::choice || kind == ParameterKind::text; }
};

inline Parameter number_parameter(std::string_view name, std::string_view default_value,
                                  std::string_view help, i64 least = 1, i64 most = kLargestSize) {
    return {name, std::string(default_value), std::string(help), ParameterKind::number, least, most,
            {}};
}

inline Parameter flag_parameter(std::string_view name, std::string_view default_value,
                                std::string_view help) {
    return {name, std::string(default_value), std::string(help), ParameterKind::flag, 0, 1, {}};
}

inline Parameter choice_parameter(std::string_view name, std::string_view default_value,
                                  std::string_view help, std::vector<std::string_view> choices) {
    return {name, std::string(default_value), std::string(help), ParameterKind::choice, 0,
            0,    std::move(choices)};
}

inline Parameter text_parameter(std::string_view name, std::string_view default_value,
                                std::string_view help) {
    return {name, std::string(default_value), std::string(help), ParameterKind::text, 0, 0, {}};
}

inline Parameter read_apart(Parameter parameter) {
    parameter.is_read_apart = true;
    return parameter;
}

// Its value is in seconds.
inline Parameter duration_parameter(std::string_view name, std::string_view default_value,
                                    std::string_view help) {
    return {name, std::string(default_value), std::string(help), ParameterKind::duration, 0, 0, {}};
}

inline constexpr std::string_view kKernelProbe = "kernel";
inline constexpr std::string_view kCallProbe = "call";

inline bool runs_users_code(std::string_view probe) {
    return probe == kKernelProbe || probe == kCallProbe;
}

// The parameter that --duration scales.
inline constexpr std::string_view kDurationParameter = "duration";

inline double real_in(const Scalar& number) {
    const i64* const whole = std::get_if<i64>(&number);
    return whole != nullptr ? static_cast<double>(*whole) : std::get<double>(number);
}

// A larger dimension cannot be passed to the driver, so it is a mistake and not a refusal.
inline constexpr i64 kLargestDimension = std::numeric_limits<u32>::max();

struct ProbeInput {
    // Already checked against the probe's table.
    const Named<Scalar>& params;
    const DeviceFacts& facts;
    u64 salt;
    const std::optional<UserCall>& call;
    Guard guard = Guard::canary;
    // Of a user's code.
    const RepeatControls* controls = nullptr;

    bool has(std::string_view name) const { return find_named(params, name) != nullptr; }
    u64 size(std::string_view name) const { return static_cast<u64>(get<i64>(name)); }
    // Throws ValueError, whose text ends with `cause`.
    void require_multiple(std::string_view name, u64 factor, std::string_view cause = {}) const;
    i64 number(std::string_view name) const { return get<i64>(name); }
    bool flag(std::string_view name) const { return get<bool>(name); }
    double real(std::string_view name) const { return real_in(value_of(name)); }
    bool is_whole(std::string_view name) const {
        return std::holds_alternative<i64>(value_of(name));
    }
    const std::string& word(std::string_view name) const { return get<std::string>(name); }
    template <class Enum> Enum choice(std::string_view name) const {
        return parse_name<Enum>(name, word(name));
    }
    u64 salt_for(std::string_view use) const { return derive_salt(salt, use); }

    template <class T> const T& get(std::string_view name) const {
        return std::get<T>(value_of(name));
    }
    const Scalar& value_of(std::string_view name) const { return parameter_named(params, name); }
};

// Choices and flags that are legal only together, and with every size and stride aligned, so that
// independent draws would hardly ever meet. Of two words for one parameter, the later counts.
struct NarrowForm {
    static constexpr std::string_view kAnyChoice = "*";
    std::vector<std::pair<std::string_view, std::string_view>> words;
};

struct Probe {
    std::string_view name;
    std::string_view summary;
    std::vector<Parameter> parameters;
    // Throws ValueError for values that cannot go together.
    std::function<Plan(const ProbeInput& input)> plan;
    // The math libraries that its plans may call.
    std::vector<std::string_view> libraries;
    // The optional group of kernels/kernels.cu that they need.
    std::string_view kernels;
    // Only a library routine has these. `uses` gives the parameters that matter for those choices.
    std::function<const std::vector<std::string_view>&(const ProbeInput& input)> uses;
    // About how long its library takes to prepare a call.
    double set_up_seconds = 0;
    std::vector<std::string_view> operands;
    // Those of its libraries whose functions it tests.
    std::vector<std::string_view> tested_libraries;
    std::vector<CheckKind> checks;
    std::vector<NarrowForm> narrow_forms;

    bool is_routine() const { return uses != nullptr; }
    const Parameter* find(std::string_view parameter) const;
    // In `parameters`, of which it must be one.
    std::size_t position_of(const Parameter& parameter) const {
        return static_cast<std::size_t>(&parameter - parameters.data());
    }
    std::vector<std::string_view> parameter_names() const;
};

const std::vector<Probe>& all_probes();

// Throws ValueError, with the nearest name.
const Probe& find_probe(std::string_view name);

// Only those of a case's values that are the probe's parameters; all of them for an unknown probe,
// and for a user's code, whose sizes are vars.
Named<Scalar> without_vars(std::string_view probe, Named<Scalar> values);

} // namespace culimit
