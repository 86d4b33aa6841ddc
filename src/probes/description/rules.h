// What a description leaves to each case's parameters: conditions and types.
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

inline Condition is_set(std::string_view flag) {
    return [=](const ProbeInput& input) { return input.flag(flag); };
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

inline std::vector<std::string_view> real_types() {
    return {"f32", "f64"};
}

inline std::vector<std::string_view> complex_types() {
    return {"c32", "c64"};
}

inline bool is_complex(const ProbeInput& input) {
    return traits_of(input.choice<ElementType>("type")).is_complex;
}

inline bool has_floating_type(const ProbeInput& input) {
    return is_floating(input.choice<ElementType>("type"));
}

inline bool is_upper(const ProbeInput& input) {
    return input.word("uplo") == "upper";
}

// That of the parts of "type".
inline ElementType real_type(const ProbeInput& input) {
    return part_of(input.choice<ElementType>("type"));
}

inline TypeRule fixed_type(ElementType type) {
    return [=](const ProbeInput& /*input*/) { return type; };
}

inline Condition no_more_than(Quantity smaller, Quantity larger) {
    return [smaller = std::move(smaller), larger = std::move(larger)](const ProbeInput& input) {
        return smaller.in(input) <= larger.in(input);
    };
}

inline Parameter as_role(ParameterRole role, Parameter parameter) {
    parameter.role = role;
    return parameter;
}

// One whose default follows from others.
inline Parameter derived_parameter(ParameterRole role, std::string_view name, const Quantity& usual,
                                   std::string_view help, i64 least = 1, i64 most = kLargestSize) {
    Parameter parameter = as_role(role, number_parameter(name, usual.text(), help, least, most));
    parameter.formula = usual;
    return parameter;
}

// One that few calls set, and that only some have.
inline Parameter option_if(Condition applies, Parameter parameter) {
    parameter.applies_if = std::move(applies);
    return as_role(ParameterRole::option, std::move(parameter));
}

inline Parameter layout_flag(std::string_view name, std::string_view help) {
    return as_role(ParameterRole::layout, flag_parameter(name, "false", help));
}

} // namespace culimit::routines
