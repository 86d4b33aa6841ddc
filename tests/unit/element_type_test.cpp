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

TEST(ElementType, Fp8RoundsToTheNearestAndToEven) {
    for (const auto& [type, largest, smallest] :
         {std::tuple(ElementType::e4m3, 448.0, 0x1p-9),
          std::tuple(ElementType::e5m2, 57344.0, 0x1p-16)}) {
        const u64 top = nearest_real(type, 1e30);
        EXPECT_EQ(value_of(type, top), largest);
        EXPECT_EQ(value_of(type, 1), smallest);
        EXPECT_FALSE(std::isfinite(value_of(type, top + 1)));
        for (u64 bits = 0; bits < top; ++bits) {
            const double middle = (value_of(type, bits) + value_of(type, bits + 1)) / 2;
            EXPECT_EQ(nearest_real(type, -value_of(type, bits + 1)), (bits + 1) | 0x80);
            EXPECT_EQ(nearest_real(type, middle), bits + bits % 2);
            EXPECT_EQ(nearest_real(type, middle * 1.001), bits + 1);
        }
    }
}
