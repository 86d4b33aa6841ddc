// The formulas of a user's buffer as Data.
#pragma once

#include "formula.cuh"

template <class Rule, class Formulas> struct ByFormula {
    Formulas formulas;
    Tolerance tolerance;
};

template <class Rule, class Formulas>
CULIMIT_FUNCTION u64 bits_before(const ByFormula<Rule, Formulas>& data, i64 index, u64 /*size*/) {
    return Rule::before(data.formulas, index);
}

template <class Rule, class Formulas>
CULIMIT_FUNCTION bool holds(const ByFormula<Rule, Formulas>& data, i64 index, u64 /*size*/,
                            u64 actual, u64& expected) {
    expected = Rule::expected(data.formulas, index);
    return Rule::is_right(data.formulas, data.tolerance, index,
                          static_cast<typename Rule::Bits>(actual));
}
