#include "scenario/expression/expression.h"
#include "support/names.h"

#include <cctype>
#include <optional>

namespace culimit {
namespace {

struct Function {
    std::string_view name;
    std::size_t fewest;
    std::size_t most;
};

constexpr std::array kFunctions{Function{"min", 1, kLongestExpression},
                                Function{"max", 1, kLongestExpression},
                                Function{"ceil_div", 2, 2},
                                Function{"i32", 1, 1},
                                Function{"u32", 1, 1},
                                Function{"sizeof", 1, 1},
                                Function{"if", 3, kLongestExpression}};

bool is_letter(char letter) {
    return std::isalpha(static_cast<u8>(letter)) != 0 || letter == '_';
}

bool is_digit(char letter) {
    return std::isdigit(static_cast<u8>(letter)) != 0;
}

std::string_view leading_word(std::string_view text) {
    std::size_t length = 0;
    while (length < text.size() &&
           (is_letter(text[length]) ||
            (length > 0 && (is_digit(text[length]) || text[length] == '.')))) {
        ++length;
    }
    return text.substr(0, length);
}

std::optional<Number> unit_size(std::string_view unit) {
    const std::string word = lowered(unit);
    if (word == "b" || word == "byte" || word == "bytes") {
        return 1;
    }
    const std::size_t prefix =
        word.empty() ? std::string_view::npos : std::string_view("kmgt").find(word[0]);
    if (prefix == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string_view rest = std::string_view(word).substr(1);
    if (rest.empty()) {
        throw ValueError(formatted(
            "the unit '{0}' is ambiguous; write {0}iB (powers of 1024) or {0}B (of 1000)", unit));
    }
    if (rest != "b" && rest != "ib") {
        return std::nullopt;
    }
    return Number(rest == "b" ? 1000 : 1024).to_the_power(prefix + 1);
}

Expression constant(Value value) {
    return {.constant = std::move(value)};
}

template <class... Operands> Expression operation(std::string_view symbol, Operands... operands) {
    Expression result{.kind = Expression::Kind::operation, .symbol = std::string(symbol)};
    (result.operands.push_back(std::move(operands)), ...);
    return result;
}

// Recursive descent, from the loosest operator to the tightest.
class Parser {
public:
    explicit Parser(std::string_view text) : rest_(text) {}

    Expression whole() {
        Expression result = either();
        if (take(",")) {
            throw ValueError("unexpected ','; write numbers without thousands separators and with "
                             "a decimal point");
        }
        if (!rest_.empty()) {
            unexpected("an operator");
        }
        return result;
    }

private:
    void skip_space() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    }

    bool take(std::string_view symbol) {
        skip_space();
        const bool found = is_letter(symbol[0]) ? lowered(leading_word(rest_)) == symbol
                                                : rest_.starts_with(symbol);
        rest_.remove_prefix(found ? symbol.size() : 0);
        return found;
    }

    std::string_view take_any(std::initializer_list<std::string_view> symbols) {
        for (const std::string_view symbol : symbols) {
            if (take(symbol)) {
                return symbol;
            }
        }
        return {};
    }

    [[noreturn]] void unexpected(std::string_view wanted) const {
        throw ValueError(rest_.empty()
                             ? formatted("expected {} at the end", wanted)
                             : formatted("expected {} at '{}'", wanted, rest_.substr(0, 20)));
    }

    void require(std::string_view symbol) {
        if (!take(symbol)) {
            unexpected(formatted("'{}'", symbol));
        }
    }

    Expression nested(Expression (Parser::*rule)()) {
        if (++depth_ > kDeepestExpression) {
            throw ValueError(formatted("nested deeper than the limit of {}", kDeepestExpression));
        }
        Expression result = (this->*rule)();
        --depth_;
        return result;
    }

    Expression chain(std::initializer_list<std::string_view> symbols,
                     Expression (Parser::*operand)()) {
        Expression left = (this->*operand)();
        for (auto symbol = take_any(symbols); !symbol.empty(); symbol = take_any(symbols)) {
            Expression right = (this->*operand)();
            left = operation(symbol, std::move(left), std::move(right));
        }
        return left;
    }

    Expression either() { return chain({"or", "||"}, &Parser::both); }
    Expression both() { return chain({"and", "&&"}, &Parser::negation); }
    Expression negation() {
        return take("not") ? operation("not", nested(&Parser::negation)) : comparison();
    }

    Expression comparison() {
        const std::initializer_list<std::string_view> symbols{"==", "!=", "<=", ">=", "<", ">"};
        Expression left = shift();
        const std::string_view symbol = take_any(symbols);
        if (symbol.empty()) {
            return left;
        }
        Expression right = shift();
        if (!take_any(symbols).empty()) {
            throw ValueError("comparisons do not chain; join them with 'and'");
        }
        return operation(symbol, std::move(left), std::move(right));
    }

    // C reads 1 << 31 - 1 as 1 << 30, which is seldom what was meant.
    Expression shift() {
        Expression left = sum();
        const bool left_is_sum = is_bare_sum(left);
        const std::string_view symbol = take_any({"<<", ">>"});
        if (symbol.empty()) {
            return left;
        }
        Expression right = sum();
        if (left_is_sum || is_bare_sum(right)) {
            throw ValueError(
                "a shift beside + or - is ambiguous; add brackets, as in (1 << 31) - 1");
        }
        return operation(symbol, std::move(left), std::move(right));
    }

    static bool is_bare_sum(const Expression& part) {
        return part.symbol == "+" || part.symbol == "-";
    }

    Expression sum() { return chain({"+", "-"}, &Parser::product); }
    Expression product() { return chain({"*", "/", "%"}, &Parser::quantity); }

    Expression quantity() {
        Expression amount = signed_power();
        skip_space();
        const std::string_view word = leading_word(rest_);
        if (const std::optional<Number> size = unit_size(word)) {
            rest_.remove_prefix(word.size());
            return operation("*", std::move(amount), constant(*size));
        }
        return amount;
    }

    Expression signed_power() {
        if (take("-")) {
            return operation("negate", nested(&Parser::signed_power));
        }
        take("+");
        Expression base = primary();
        return take_any({"^", "**"}).empty()
                   ? base
                   : operation("^", std::move(base), nested(&Parser::signed_power));
    }

    Expression primary() {
        if (take("(")) {
            Expression inner = operation("()", nested(&Parser::either));
            require(")");
            return inner;
        }
        if (const std::string_view quote = take_any({"'", "\""}); !quote.empty()) {
            Word word{lowered(rest_.substr(0, rest_.find(quote)))};
            rest_.remove_prefix(word.text.size());
            require(quote);
            return constant(std::move(word));
        }
        if (const std::string_view truth = take_any({"true", "false"}); !truth.empty()) {
            return constant(Number(truth == "true" ? 1 : 0));
        }
        if (!rest_.empty() && (is_digit(rest_[0]) || rest_[0] == '.')) {
            return constant(Number::take_literal(rest_));
        }
        const std::string_view name = leading_word(rest_);
        if (name.empty()) {
            unexpected("a number or a name");
        }
        rest_.remove_prefix(name.size());
        return take("(") ? call(name)
                         : Expression{.kind = Expression::Kind::name, .symbol = std::string(name)};
    }

    Expression call(std::string_view name) {
        const Function& function =
            kFunctions.at(choose("function", name, names_of_each(kFunctions)));
        Expression result = operation(function.name);
        do {
            result.operands.push_back(nested(&Parser::either));
        } while (take(","));
        require(")");
        const std::size_t count = result.operands.size();
        if (count < function.fewest || count > function.most ||
            (function.name == "if" && count % 2 == 0)) {
            throw ValueError(
                formatted("{} cannot take {}", function.name, counted(count, "argument")));
        }
        return result;
    }

    std::string_view rest_;
    int depth_ = 0;
};

} // namespace

Expression parse_expression(std::string_view text) {
    if (text.size() > kLongestExpression) {
        throw ValueError(formatted("longer than the limit of {} characters", kLongestExpression));
    }
    return Parser(text).whole();
}

bool is_name(std::string_view text) {
    constexpr std::array<std::string_view, 6> kReserved{"and",  "or",    "not",
                                                        "true", "false", "device"};
    return !text.empty() && leading_word(text) == text &&
           text.find('.') == std::string_view::npos && !contains(kReserved, lowered(text));
}

double parse_duration_or_zero(std::string_view text) {
    const std::string written = lowered(trimmed(text));
    const Named<double> units{{"", 1},        {"ms", 0.001},  {"s", 1},    {"sec", 1},
                              {"seconds", 1}, {"m", 60},      {"min", 60}, {"minutes", 60},
                              {"h", 3600},    {"hours", 3600}};
    std::string_view rest = written;
    const double amount =
        rest.empty() || !is_digit(rest[0]) ? -1 : Number::take_literal(rest).to_double();
    const double* const unit = find_named(units, trimmed(rest));
    if (unit == nullptr || amount < 0) {
        throw ValueError(formatted("'{}' is not a time, such as 500ms, 30s, 5m or 1h", text));
    }
    return amount * *unit;
}

double parse_duration(std::string_view text) {
    const double seconds = parse_duration_or_zero(text);
    if (seconds == 0) {
        throw ValueError(formatted("'{}' is not a time above zero", text));
    }
    return seconds;
}

} // namespace culimit
