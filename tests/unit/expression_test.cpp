#include "scenario/expression/expression.h"
#include "tests/assertions.h"

#include <cmath>
#include <random>

using namespace culimit;

namespace {

i64 value_of(const std::string& text) {
    return evaluate_constant(text).to_integer();
}

std::string mistake_in(const std::string& text) {
    return error_of<ValueError>([&] { value_of(text); });
}

struct Term {
    std::string text;
    i128 value;
    // 0 for a sum, 1 for a product, 2 for what needs no brackets.
    int tightness;

    std::string at_least(int needed) const { return tightness < needed ? "(" + text + ")" : text; }
};

// Written with only the brackets that precedence needs, and worked out independently.
Term random_term(std::mt19937_64& random, int depth) {
    if (depth == 0 || random() % 5 == 0) {
        const u64 number = random() % 200;
        return {std::to_string(number), number, 2};
    }
    const Term left = random_term(random, depth - 1);
    const Term right = random_term(random, depth - 1);
    const auto product = [&](const char* symbol, i128 value) {
        return Term{left.at_least(1) + symbol + right.at_least(2), value, 1};
    };
    const u64 choice = random() % (right.value == 0 ? 4 : 6);
    if (choice >= 4) {
        const auto quotient = static_cast<i128>(std::floor(static_cast<long double>(left.value) /
                                                           static_cast<long double>(right.value)));
        return choice == 4 ? product(" / ", quotient)
                           : product("%", left.value - quotient * right.value);
    }
    const std::array<Term, 4> terms{
        Term{left.text + " + " + right.at_least(1), left.value + right.value, 0},
        Term{left.text + "-" + right.at_least(1), left.value - right.value, 0},
        product("*", left.value * right.value),
        Term{"min(" + left.text + ", " + right.text + ")", std::min(left.value, right.value), 2}};
    return terms.at(choice);
}

} // namespace

TEST(Expression, ReadsNumbersAsPeopleWriteThem) {
    for (const auto& [text, value] :
         std::vector<std::pair<std::string, i64>>{{"2^32 + 1", 4294967297},
                                                  {"2**10", 1024},
                                                  {"1 << 31", 2147483648},
                                                  {"0x10", 16},
                                                  {"2.4e9", 2400000000},
                                                  {"1.5 GiB", 1610612736},
                                                  {"2GB", 2000000000},
                                                  {"2^3^2", 512},
                                                  {"-2^2", -4},
                                                  {"7 / 2 * 2", 6},
                                                  {"-7 / 2", -4},
                                                  {"0.9 * 1001", 900},
                                                  {"0.1 * 3 * 10", 3},
                                                  {"ceil_div(1028, 1024)", 2},
                                                  {"max(1, 5, 3)", 5},
                                                  {"2^64 / 4", 1L << 62},
                                                  {"1 < 2 and 2 <= 2", 1},
                                                  {"1 == 2 or 3 != 3", 0},
                                                  {"if(0, 1, 1, 2, 3)", 2},
                                                  {"9007199254740993", 9007199254740993}}) {
        EXPECT_EQ(value_of(text), value) << text;
    }
}

TEST(Expression, MistakesAreNamed) {
    for (const auto& [text, cause] :
         std::vector<std::pair<std::string, std::string>>{{"2^63", "overflow"},
                                                          {"2^200", "overflow"},
                                                          {"2^100 * 2^100", "overflow"},
                                                          {"1e99999", "overflow"},
                                                          {"1 / 0", "division by zero"},
                                                          {"1 % (2 - 2)", "division by zero"},
                                                          {"ceil_div(1, 0)", "division by zero"},
                                                          {"1,000", "thousands"},
                                                          {"4G", "ambiguous"},
                                                          {"(1", "expected ')'"},
                                                          {"1 +", "expected"},
                                                          {"", "expected"},
                                                          {"mx(1, 2)", "did you mean 'max'"},
                                                          {std::string(1000, '(') + "1", "limit"},
                                                          {std::string(5000, '1'), "limit"}}) {
        EXPECT_TRUE(has(mistake_in(text), cause)) << text.substr(0, 40);
    }
}

TEST(Expression, DurationsHaveUnits) {
    EXPECT_EQ(parse_duration("30s"), 30);
    EXPECT_EQ(parse_duration("500ms"), 0.5);
    EXPECT_EQ(parse_duration("2 m"), 120);
    EXPECT_EQ(parse_duration("1.5"), 1.5);
    EXPECT_THROW(parse_duration("0s"), ValueError);
    EXPECT_THROW(parse_duration("3 weeks"), ValueError);
}

TEST(ExpressionProperty, AgreesWithWideIntegerArithmetic) {
    std::mt19937_64 random(20240229);
    for (int turn = 0; turn < 20000; ++turn) {
        const Term term = random_term(random, 3);
        ASSERT_EQ(value_of(term.text), static_cast<i64>(term.value)) << term.text;
    }
}

TEST(ExpressionProperty, AProductIsExactOrAnOverflow) {
    std::mt19937_64 random(7);
    int overflows = 0;
    for (int turn = 0; turn < 5000; ++turn) {
        const u64 left = random() >> (1 + random() % 63);
        const u64 right = random() >> (1 + random() % 63);
        const std::string text = std::to_string(left) + " * " + std::to_string(right);
        if (u128{left} * right > kLargestSize) {
            ASSERT_TRUE(has(mistake_in(text), "overflow")) << text;
            ++overflows;
        } else {
            ASSERT_EQ(value_of(text), left * right) << text;
        }
    }
    EXPECT_GT(overflows, 1000);
}

TEST(Expression, I32AndU32WrapOnPurpose) {
    EXPECT_EQ(value_of("i32(2^31 - 1)"), 2147483647);
    EXPECT_EQ(value_of("i32(2^31)"), -2147483648);
    EXPECT_EQ(value_of("u32(-1)"), 4294967295);
    EXPECT_EQ(value_of("u32(24000 * 100000 * 4)"), 1010065408);
}
