// What a description leaves to each case's parameters: conditions, types and sizes.
#pragma once

#include "probes/probe.h"

namespace culimit::routines {

using Condition = std::function<bool(const ProbeInput&)>;

inline bool always(const ProbeInput& /*input*/) {
    return true;
}

inline Condition equals(std::string_view parameter, std::string_view word) {
    return [=](const ProbeInput& input) { return input.word(parameter) == word; };
}

inline Condition positive(std::string_view parameter) {
    return [=](const ProbeInput& input) { return input.number(parameter) > 0; };
}

inline Condition both(Condition first, Condition second) {
    return [first = std::move(first), second = std::move(second)](const ProbeInput& input) {
        return first(input) && second(input);
    };
}

using TypeRule = std::function<ElementType(const ProbeInput&)>;

inline TypeRule type_in(std::string_view parameter) {
    return [=](const ProbeInput& input) { return input.choice<ElementType>(parameter); };
}

// The types that BLAS calls S, D, C and Z.
inline std::vector<std::string_view> blas_types() {
    return {"f32", "f64", "c32", "c64"};
}

// A number, or the parameter that holds it.
struct Quantity {
    Quantity(int number) : offset(number) {}
    Quantity(const char* name) : parameter(name) {}

    Quantity plus(int number) const {
        Quantity more = *this;
        more.offset += number;
        return more;
    }

    i64 in(const ProbeInput& input) const;
    // As an expression of a scenario.
    std::string text() const;

    std::string_view parameter;
    std::string_view flag;
    std::string_view parameter_if_flag;
    i64 offset = 0;
};

// One parameter where the flag is set, and else the other.
inline Quantity if_flag(std::string_view flag, std::string_view if_set, const char* otherwise) {
    Quantity chosen(otherwise);
    chosen.flag = flag;
    chosen.parameter_if_flag = if_set;
    return chosen;
}

inline Parameter as_role(ParameterRole role, Parameter parameter) {
    parameter.role = role;
    return parameter;
}

} // namespace culimit::routines
