#include "scenario/defaults.h"

#include <gtest/gtest.h>

using namespace culimit;

TEST(Defaults, AParameterThatAnEarlierReleaseLackedStandsAtItsDefault) {
    const Named<Scalar> sizes{{"m", i64{4}}, {"n", i64{9}}, {"k", i64{5}}};
    Named<Scalar> stored = sizes;
    // Its default depends on trans_b.
    stored.emplace_back("ldb", i64{5});
    EXPECT_EQ(without_defaults("spmm", stored), sizes);
    stored.back().second = i64{6};
    EXPECT_EQ(without_defaults("spmm", stored), stored);
}
