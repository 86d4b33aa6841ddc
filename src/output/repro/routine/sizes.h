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

    // The formula in those names, where it gives that value in this case, and else the number.
    // With `is_packed`, each stride in the formula stands for its default.
    Quantity of(const Quantity& formula, i64 value, bool is_packed = false) const;
    // How a named size follows from the others, where it stands at a default that they decide.
    std::optional<Quantity> default_of(std::string_view name) const;

    // As C++. The names in it then count as used.
    std::string text(const Quantity& quantity);
    bool is_used(std::string_view name) const { return contains(used_, name); }

private:
    bool is_named(const Parameter& parameter) const;
    Quantity in_names(const Quantity& formula, bool is_packed) const;

    const Probe& routine_;
    const Named<Scalar>& params_;
    std::vector<std::string_view> used_;
};

} // namespace culimit
