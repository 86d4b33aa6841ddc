// What a description leaves to each case's parameters: conditions, types and sizes.
#pragma once

#include "probes/probe.h"

#include <memory>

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

inline std::vector<std::string_view> real_types() {
    return {"f32", "f64"};
}

inline std::vector<std::string_view> complex_types() {
    return {"c32", "c64"};
}

inline bool is_complex(const ProbeInput& input) {
    return traits_of(input.choice<ElementType>("type")).is_complex;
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

// A condition that a default can state too, as an expression of a scenario.
struct Question {
    // That the flag is set.
    Question(const char* flag)
        : holds([=](const ProbeInput& input) { return input.flag(flag); }), text(flag) {}
    Question(std::string_view choice, std::string_view word)
        : holds(equals(choice, word)), text(formatted("{} == '{}'", choice, word)) {}

    Condition holds;
    std::string text;
};

// A number, a parameter, or arithmetic on them.
class Quantity {
public:
    Quantity(int number) : number_(number) {}
    Quantity(const char* name) : parameter_(name) {}
    Quantity(std::string_view name) : parameter_(name) {}

    Quantity plus(Quantity other) const { return {Kind::sum, {*this, std::move(other)}}; }
    Quantity times(Quantity other) const { return {Kind::product, {*this, std::move(other)}}; }
    Quantity at_most(Quantity other) const { return {Kind::least, {*this, std::move(other)}}; }
    Quantity at_least(Quantity other) const { return {Kind::most, {*this, std::move(other)}}; }
    // Rounded down.
    Quantity half() const { return {Kind::half, {*this}}; }
    Quantity where(const Question& question, Quantity otherwise) const;

    // Throws ValueError where it is too large.
    i64 in(const ProbeInput& input) const;
    // The parameter that it simply is, if any.
    std::string_view parameter_in(const ProbeInput& input) const;
    // As an expression of a scenario.
    std::string text() const;

private:
    enum class Kind { plain, sum, product, least, most, half, choice };

    Quantity(Kind kind, std::vector<Quantity> parts) : kind_(kind), parts_(std::move(parts)) {}
    std::string factor_text() const;

    Kind kind_ = Kind::plain;
    i64 number_ = 0;
    std::string_view parameter_;
    std::vector<Quantity> parts_;
    std::shared_ptr<const Question> question_;
};

inline Quantity if_so(const Question& question, const Quantity& then, Quantity otherwise) {
    return then.where(question, std::move(otherwise));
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

inline Parameter layout_flag(std::string_view name, std::string_view help) {
    return as_role(ParameterRole::layout, flag_parameter(name, "false", help));
}

} // namespace culimit::routines
