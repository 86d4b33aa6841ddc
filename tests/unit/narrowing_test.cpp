// The shrinker and the bisection, on seeded predicates.
#include "runner/hunt/shrinker.h"
#include "support/bisect.h"
#include "support/dice.h"

#include <gtest/gtest.h>

using namespace culimit;

TEST(Shrinker, ItEndsAtAFailureWithNoSmallerFormThatFails) {
    using Numbers = std::vector<u64>;
    const auto forms_of = [](const Numbers& numbers) {
        std::vector<std::vector<Numbers>> groups(numbers.size());
        for (std::size_t at = 0; at < numbers.size(); ++at) {
            for (u64 less = numbers[at]; less != 0; less /= 2) {
                groups[at].emplace_back(numbers)[at] -= less;
            }
        }
        return groups;
    };
    Dice dice(1);
    for (int turn = 0; turn < 50; ++turn) {
        const u64 least = dice.below(100);
        // The first can shrink only after the last has, so one pass is not enough.
        const auto fails = [&](const Numbers& numbers) {
            return numbers[0] > numbers[2] && numbers[2] >= least;
        };
        EXPECT_EQ(shrink(Numbers{900, dice.below(900), 500}, forms_of, fails),
                  (Numbers{least + 1, 0, least}));
    }
    const auto never = [](const Numbers& /*numbers*/) { return false; };
    EXPECT_EQ(shrink(Numbers{5, 6}, forms_of, never), (Numbers{5, 6}));
}

TEST(Bisection, ItFindsTheEdgeFromEitherSideAndInSteps) {
    Dice dice(2);
    for (int turn = 0; turn < 200; ++turn) {
        const auto edge = static_cast<i64>(dice.below(u64{1} << 62));
        const auto is_past = [&](i64 value) { return value >= edge; };
        EXPECT_EQ(bisect({-i64{kLargestSize}, i64{kLargestSize}}, is_past).bad, edge);
        EXPECT_EQ(bisect({i64{kLargestSize}, -1}, std::not_fn(is_past)).good, edge);
        const Bracket coarse = bisect({-13, (i64{1} << 62) + 3}, is_past, 16);
        EXPECT_TRUE(coarse.bad % 16 == 3 && coarse.width() == 16 && coarse.good < edge &&
                    edge <= coarse.bad);
    }
}

TEST(Bisection, LikelyValuesComeFirstAndOnlyAnotherUnknownOneEndsIt) {
    std::vector<i64> asked;
    const auto is_bad = [&](i64 value) {
        asked.push_back(value);
        return value % 100 == 0 ? std::nullopt : std::optional(value >= 512);
    };
    EXPECT_EQ(bisect({0, 1000}, is_bad, 1, {512, 300, 511, 5000}).bad, 512);
    EXPECT_EQ(asked, (std::vector<i64>{511, 512}));
    EXPECT_EQ(bisect({0, 1000}, is_bad, 1, {300}).width(), 1000);
}
