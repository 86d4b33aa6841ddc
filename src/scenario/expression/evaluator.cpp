#include "model/data/type_names.h"
#include "scenario/expression/expression.h"

#include <cmath>

namespace culimit {
namespace {

Number truth(bool condition) {
    return condition ? 1 : 0;
}

// As the parameter that it is compared with spells it.
std::string spelling_of(const Word& word, const Word& other) {
    return lowered(other.choices != nullptr && word.choices == nullptr
                       ? (*other.choices)[choose_word("value", word.text, *other.choices)]
                       : word.text);
}

bool are_equal(const Value& left, const Value& right) {
    const Word* const left_word = std::get_if<Word>(&left);
    const Word* const right_word = std::get_if<Word>(&right);
    if (left_word == nullptr || right_word == nullptr) {
        return as_number(left) == as_number(right);
    }
    return spelling_of(*left_word, *right_word) == spelling_of(*right_word, *left_word);
}

Number power_of_two(const Number& bits) {
    if (bits < 0) {
        throw ValueError("a shift by a negative count");
    }
    return Number(2).to_the_power(bits);
}

using Binary = Number (*)(const Number&, const Number&);

const Named<Binary>& binary_operations() {
    using N = const Number&;
    static const Named<Binary> operations{
        {"+", [](N left, N right) { return left + right; }},
        {"-", [](N left, N right) { return left - right; }},
        {"*", [](N left, N right) { return left * right; }},
        {"/", [](N left, N right) { return left / right; }},
        {"%", [](N left, N right) { return left % right; }},
        {"^", [](N left, N right) { return left.to_the_power(right); }},
        {"<<", [](N left, N right) { return left * power_of_two(right); }},
        {">>", [](N left, N right) { return left / power_of_two(right); }},
        {"<", [](N left, N right) { return truth(left < right); }},
        {">", [](N left, N right) { return truth(right < left); }},
        {"<=", [](N left, N right) { return truth(!(right < left)); }},
        {">=", [](N left, N right) { return truth(!(left < right)); }},
        {"min", [](N left, N right) { return std::min(left, right); }},
        {"max", [](N left, N right) { return std::max(left, right); }},
        {"ceil_div", [](N left, N right) { return -(-left / right); }},
    };
    return operations;
}

Number size_of_type(const Value& type) {
    const Word* const word = std::get_if<Word>(&type);
    if (word == nullptr) {
        throw ValueError("sizeof takes a type, as in sizeof(type) or sizeof('f32')");
    }
    return size_of(
        static_cast<ElementType>(choose_word("type", word->text, all_names<ElementType>())));
}

Value apply(const Expression& expression, const Lookup& lookup) {
    const std::string& symbol = expression.symbol;
    const std::size_t count = expression.operands.size();
    const auto value = [&](std::size_t at) { return evaluate(expression.operands[at], lookup); };
    const auto holds = [&](std::size_t at) { return as_number(value(at)) != 0; };

    if (const Binary* const binary = find_named(binary_operations(), symbol)) {
        Number result = as_number(value(0));
        for (std::size_t at = 1; at < count; ++at) {
            result = (*binary)(result, as_number(value(at)));
        }
        return result;
    }
    if (symbol == "==" || symbol == "!=") {
        return truth(are_equal(value(0), value(1)) == (symbol == "=="));
    }
    if (symbol == "and" || symbol == "&&") {
        return truth(holds(0) && holds(1));
    }
    if (symbol == "or" || symbol == "||") {
        return truth(holds(0) || holds(1));
    }
    if (symbol == "not") {
        return truth(!holds(0));
    }
    if (symbol == "negate") {
        return -as_number(value(0));
    }
    if (symbol == "i32" || symbol == "u32") {
        const Number least = symbol == "i32" ? -power_of_two(31) : 0;
        return (as_number(value(0)).floor() - least) % power_of_two(32) + least;
    }
    if (symbol == "sizeof") {
        return size_of_type(value(0));
    }
    // `if`; brackets are an `if` with only its last operand.
    for (std::size_t at = 0; at + 1 < count; at += 2) {
        if (holds(at)) {
            return value(at + 1);
        }
    }
    return value(count - 1);
}

void collect_names(const Expression& expression, std::vector<std::string>& names) {
    if (expression.kind == Expression::Kind::name) {
        names.push_back(expression.symbol);
    }
    for (const Expression& operand : expression.operands) {
        collect_names(operand, names);
    }
}

} // namespace

Value evaluate(const Expression& expression, const Lookup& lookup) {
    if (expression.kind == Expression::Kind::constant) {
        return expression.constant;
    }
    return expression.kind == Expression::Kind::name ? lookup(expression.symbol)
                                                     : apply(expression, lookup);
}

Number as_number(const Value& value) {
    if (const Word* const word = std::get_if<Word>(&value)) {
        throw ValueError(formatted(
            "'{}' is a word where a number is needed; words compare only with quoted words",
            word->text));
    }
    return std::get<Number>(value);
}

Value value_in_expression(const Scalar* scalar) {
    const double* const real = std::get_if<double>(scalar);
    if (scalar == nullptr || (real != nullptr && !std::isfinite(*real))) {
        throw ValueError("absent");
    }
    if (real != nullptr) {
        // Nine digits, so that 0.9 equals the 0.9 of an expression.
        const std::string digits = formatted("{:.9g}", std::abs(*real));
        std::string_view rest = digits;
        return Number(*real < 0 ? -1 : 1) * Number::take_literal(rest);
    }
    if (const std::string* const word = std::get_if<std::string>(scalar)) {
        return Word{lowered(*word)};
    }
    return Number(std::holds_alternative<bool>(*scalar) ? static_cast<i64>(std::get<bool>(*scalar))
                                                        : std::get<i64>(*scalar));
}

std::vector<std::string> names_in(const Expression& expression) {
    std::vector<std::string> names;
    collect_names(expression, names);
    return names;
}

Number evaluate_constant(std::string_view text) {
    return as_number(evaluate(parse_expression(text), [](const std::string& name) -> Value {
        throw ValueError(formatted("expected a number, not '{}'", name));
    }));
}

} // namespace culimit
