#include "scenario/expression/number.h"

#include <cctype>
#include <utility>

namespace culimit {
namespace {

// The one value whose negation would overflow.
constexpr i128 kLowest = static_cast<i128>(u128{1} << 127);

[[noreturn]] void overflow() {
    throw ValueError("overflow: the number is too large");
}

i128 times(i128 left, i128 right) {
    i128 product = 0;
    if (__builtin_mul_overflow(left, right, &product)) {
        overflow();
    }
    return product;
}

i128 common_divisor(i128 left, i128 right) {
    while (right != 0) {
        left = std::exchange(right, left % right);
    }
    return left < 0 ? -left : left;
}

int digit_value(std::string_view text, std::size_t at, int base) {
    const std::string_view digits =
        std::string_view("0123456789abcdef").substr(0, static_cast<std::size_t>(base));
    return at < text.size() ? static_cast<int>(digits.find(
                                  static_cast<char>(std::tolower(static_cast<u8>(text[at])))))
                            : -1;
}

// Appends digits to `value` and returns how many. Underscores may stand between them.
int take_digits(std::string_view& text, int base, Number& value) {
    int count = 0;
    for (; digit_value(text, 0, base) >= 0; ++count) {
        value = value * base + digit_value(text, 0, base);
        const bool separated = text.substr(1).starts_with('_') && digit_value(text, 2, base) >= 0;
        text.remove_prefix(separated ? 2 : 1);
    }
    return count;
}

Number take_exponent(std::string_view& text) {
    if (!text.starts_with('e') && !text.starts_with('E')) {
        return 0;
    }
    const bool negative = text.substr(1).starts_with('-');
    const std::size_t start = negative || text.substr(1).starts_with('+') ? 2 : 1;
    Number exponent;
    if (digit_value(text, start, 10) >= 0) {
        text.remove_prefix(start);
        take_digits(text, 10, exponent);
    }
    return negative ? -exponent : exponent;
}

} // namespace

Number::Number(i128 numerator, i128 denominator)
    : numerator_(numerator), denominator_(denominator) {
    if (numerator == kLowest) {
        overflow();
    }
    if (denominator != 1) {
        const i128 divisor = common_divisor(numerator, denominator) * (denominator < 0 ? -1 : 1);
        numerator_ /= divisor;
        denominator_ /= divisor;
    }
}

Number Number::take_literal(std::string_view& text) {
    Number value;
    if ((text.starts_with("0x") || text.starts_with("0X")) && digit_value(text, 2, 16) >= 0) {
        text.remove_prefix(2);
        take_digits(text, 16, value);
        return value;
    }
    if (text.starts_with('0') && digit_value(text, 1, 10) >= 0) {
        throw ValueError(
            "a number starts with 0; write it without leading zeros or thousands separators");
    }
    int digits = take_digits(text, 10, value);
    int decimals = 0;
    if (text.starts_with('.')) {
        text.remove_prefix(1);
        decimals = take_digits(text, 10, value);
        digits += decimals;
    }
    if (digits == 0) {
        throw ValueError("expected a number");
    }
    return value * Number(10).to_the_power(take_exponent(text) - decimals);
}

Number Number::floor() const {
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the constructor keeps it positive.
    return numerator_ / denominator_ - (numerator_ % denominator_ < 0 ? 1 : 0);
}

i64 Number::to_integer() const {
    const i128 whole = floor().numerator_;
    if (whole != static_cast<i64>(whole)) {
        throw ValueError("overflow: the value does not fit in a signed 64-bit integer");
    }
    return static_cast<i64>(whole);
}

double Number::to_double() const {
    return static_cast<double>(numerator_) / static_cast<double>(denominator_);
}

Number Number::inverse() const {
    if (numerator_ == 0) {
        throw ValueError("division by zero");
    }
    return {denominator_, numerator_};
}

Number operator+(const Number& left, const Number& right) {
    i128 sum = 0;
    if (__builtin_add_overflow(times(left.numerator_, right.denominator_),
                               times(right.numerator_, left.denominator_), &sum)) {
        overflow();
    }
    return {sum, times(left.denominator_, right.denominator_)};
}

Number operator*(const Number& left, const Number& right) {
    return {times(left.numerator_, right.numerator_), times(left.denominator_, right.denominator_)};
}

Number operator/(const Number& left, const Number& right) {
    return (left * right.inverse()).floor();
}

Number operator%(const Number& left, const Number& right) {
    return left - left / right * right;
}

Number Number::to_the_power(const Number& exponent) const {
    if (!exponent.is_whole()) {
        throw ValueError("an exponent must be a whole number");
    }
    const bool negative = exponent.numerator_ < 0;
    Number base = negative ? inverse() : *this;
    Number power = 1;
    for (i128 left = negative ? -exponent.numerator_ : exponent.numerator_; left != 0; left /= 2) {
        power = left % 2 != 0 ? power * base : power;
        base = left > 1 ? base * base : base;
    }
    return power;
}

} // namespace culimit
