#include "model/data/element_type.h"

#include <gtest/gtest.h>

#include <cmath>

using namespace culimit;

TEST(ElementType, EveryShortRealIsItsOwnNearestAndATieGoesToTheEvenOne) {
    for (const auto& [type, infinity] :
         {std::pair(ElementType::f16, 0x7c00U), std::pair(ElementType::bf16, 0x7f80U)}) {
        for (u64 bits = 0; bits + 1 < infinity; ++bits) {
            const double value = value_of(type, bits);
            const double tie = (value + value_of(type, bits + 1)) / 2;
            ASSERT_EQ(nearest_real(type, value), bits);
            ASSERT_EQ(nearest_real(type, tie), bits + bits % 2);
            ASSERT_EQ(nearest_real(type, -std::nextafter(tie, 1e300)), (bits + 1) | 0x8000);
        }
        EXPECT_EQ(nearest_real(type, 1e39), infinity);
    }
}
