// The expressions that stand for numbers in a scenario. Mistakes throw ValueError.
#pragma once

#include "scenario/expression/number.h"
#include "support/names.h"

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace culimit {

inline constexpr std::size_t kLongestExpression = 4096;
inline constexpr int kDeepestExpression = 64;

// The value of a parameter such as `type`, or a quoted word to compare it with.
struct Word {
    std::string text;
    // The parameter's choices, so that comparing with a misspelt word is a mistake, not false.
    const std::vector<std::string_view>* choices = nullptr;
};

// True and false are 1 and 0.
using Value = std::variant<Number, Word>;
using Lookup = std::function<Value(const std::string& name)>;

struct Expression {
    enum class Kind { constant, name, operation };

    Kind kind = Kind::constant;
    Value constant;
    // The name, the operator or the function.
    std::string symbol;
    std::vector<Expression> operands;
};

Expression parse_expression(std::string_view text);
bool is_name(std::string_view text);

Value evaluate(const Expression& expression, const Lookup& lookup);
Number as_number(const Value& value);
// Throws ValueError for a null.
Value value_in_expression(const Scalar* scalar);
std::vector<std::string> names_in(const Expression& expression);

// An expression with no names in it, such as "1.5 GiB".
Number evaluate_constant(std::string_view text);

// "30s", "500ms", "5m" or "1h", in seconds; a bare number is seconds.
double parse_duration(std::string_view text);
double parse_duration_or_zero(std::string_view text);

} // namespace culimit
