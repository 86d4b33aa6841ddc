#include "scenario_text.h"

#include <random>
#include <set>

using namespace culimit;

namespace {

struct Axis {
    std::string json;
    std::vector<i64> values;
};

Axis random_axis(std::mt19937_64& random) {
    const auto below = [&](u64 end) { return static_cast<i64>(random() % end); };
    const i64 from = 2 + below(50);
    const i64 to = from + below(200);
    const i64 stride = 2 + below(30);
    const i64 kind = below(4);
    if (kind == 0) {
        return {formatted(R"([{}, "{} + {}"])", from, to, stride), {from, to + stride}};
    }
    if (kind == 1) {
        return {formatted(R"({{"around": {}}})", from), {from - 1, from, from + 1}};
    }
    Axis axis{formatted(R"({{"from": {}, "to": {}, "{}": {}}})", from, to,
                        kind == 2 ? "step" : "factor", stride)};
    for (i64 value = from; value <= to; value = kind == 2 ? value + stride : value * stride) {
        axis.values.push_back(value);
    }
    return axis;
}

std::vector<i64> values_of(const std::string& axis) {
    std::vector<i64> values;
    for (const Case& one :
         cases_of(R"({"probe": "grid", "sweep": {"n": )" + axis + R"(}, "where": "n == n"})")) {
        values.push_back(number_in(one, "n"));
    }
    return values;
}

} // namespace

TEST(Sweep, RangesIncludeBothEndsAndStopShortOfOverflow) {
    EXPECT_EQ(values_of(R"({"from": 1, "to": 7, "step": 3})"), (std::vector<i64>{1, 4, 7}));
    EXPECT_EQ(values_of(R"({"around": [2, 3]})"), (std::vector<i64>{1, 2, 3, 4}));
    EXPECT_EQ(values_of(R"({"from": "2^61", "to": "2^63 - 1", "factor": 2})"),
              (std::vector<i64>{1L << 61, 1L << 62}));
}

TEST(SweepProperty, IsTheFilteredCrossProductInOrderWithDistinctIds) {
    std::mt19937_64 random(1028);
    for (int turn = 0; turn < 300; ++turn) {
        const Axis outer = random_axis(random);
        const Axis inner = random_axis(random);
        const i64 kept = (outer.values[0] + inner.values[0]) % 3;
        std::vector<std::pair<i64, i64>> expected;
        for (const i64 x : outer.values) {
            for (const i64 y : inner.values) {
                if ((x + y) % 3 == kept) {
                    expected.emplace_back(x, y);
                }
            }
        }
        const std::string entry = formatted(
            R"({{"probe": "grid", "sweep": {{"grid_x": {}, "y": {}}}, "where": "(grid_x + y) % 3 == {}"}})",
            outer.json, inner.json, kept);
        std::vector<std::pair<i64, i64>> actual;
        std::set<std::string> ids;
        for (const Case& one : cases_of(entry)) {
            actual.emplace_back(number_in(one, "grid_x"), number_in(one, "y"));
            ids.insert(one.id);
        }
        ASSERT_EQ(actual, expected) << entry;
        ASSERT_EQ(ids.size(), expected.size()) << entry;
    }
}
