// The sizes of a routine's case, by the names that its reproducer gives them.
#pragma once

#include "probes/probe.h"

namespace culimit {

class Sizes {
public:
    // `params` has every parameter of the routine.
    Sizes(const Probe& routine, const Named<Scalar>& params) : routine_(routine), params_(params) {}

    // Those that the reproducer names, in the order of the routine's table.
    Named<i64> named() const;

    // As C++: the formula, where it gives that value in this case, and else the number itself.
    // With `is_packed`, each stride in the formula stands for its default.
    std::string text(std::string_view formula, i64 value, bool is_packed = false) const;

    // How a named size follows from the others, where it stands at a default that they decide.
    std::optional<std::string> default_text(std::string_view name) const;

private:
    friend class FormulaPrinter;

    bool is_named(const Parameter& parameter) const;

    const Probe& routine_;
    const Named<Scalar>& params_;
};

// In parentheses, unless it can stand in a product as it is.
std::string as_factor(const std::string& text);
// These two leave out a factor of 1 and a term of 0.
std::string product_of(const std::string& left, const std::string& right);
std::string sum_of(const std::vector<std::string>& terms);

} // namespace culimit
