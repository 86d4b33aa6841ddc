// An exact fraction of 128-bit integers. What does not fit throws ValueError.
#pragma once

#include "support/integers.h"

#include <string_view>

namespace culimit {

class Number {
public:
    Number(i128 whole = 0) : Number(whole, 1) {}

    // Reads 12, 0x10, 1.5 or 2.4e9 from the front of `text`, and removes it from there.
    static Number take_literal(std::string_view& text);

    bool is_whole() const { return denominator_ == 1; }
    Number floor() const;
    // Rounds down.
    i64 to_integer() const;
    double to_double() const;

    Number operator-() const { return {-numerator_, denominator_}; }
    friend Number operator+(const Number& left, const Number& right);
    friend Number operator-(const Number& left, const Number& right) { return left + -right; }
    friend Number operator*(const Number& left, const Number& right);
    // Rounds down, and the remainder goes with that.
    friend Number operator/(const Number& left, const Number& right);
    friend Number operator%(const Number& left, const Number& right);
    Number to_the_power(const Number& exponent) const;

    friend bool operator==(const Number& left, const Number& right) = default;
    friend bool operator<(const Number& left, const Number& right) {
        return (left - right).numerator_ < 0;
    }

private:
    Number(i128 numerator, i128 denominator);
    Number inverse() const;

    i128 numerator_;
    i128 denominator_;
};

} // namespace culimit
