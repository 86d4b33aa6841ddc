#include "model/plan/burn.h"
#include "model/result/telemetry.h"
#include "worker/load/sampled_times.h"

#include <gtest/gtest.h>

using namespace culimit;

TEST(Correlation, EverySumIsExactInAnyOrderAndUsesMuchOfItsRoom) {
    for (const BurnType type : {BurnType::f32, BurnType::f64, BurnType::bf16}) {
        for (const u32 terms : {128U, 1024U}) {
            const Correlation made =
                correlate({type, Engine::own, {{}, {}, terms}, u64{terms} + 5});
            i64 largest_sum = 0;
            for (u32 lag = 0; lag < terms; ++lag) {
                std::array<i64, 2> by_sign{};
                for (u32 term = 0; term < terms; ++term) {
                    const i64 product = made.left[(term + lag) % terms] * made.right[term];
                    ASSERT_NE(product, 0);
                    by_sign.at(product < 0 ? 1 : 0) += std::abs(product);
                }
                ASSERT_EQ(by_sign[0] - by_sign[1], made.answers[lag]);
                ASSERT_NE(made.answers[lag] % 2, 0);
                largest_sum = std::max({largest_sum, by_sign[0], by_sign[1]});
            }
            const u64 room = traits_of(result_type(type)).largest_whole;
            EXPECT_LT(largest_sum, room);
            EXPECT_LE(made.largest, traits_of(operand_type(type)).largest_whole);
            EXPECT_TRUE(std::cmp_greater(largest_sum, room / 4) || made.largest == 256);
        }
    }
}

TEST(Telemetry, ADayOfReadingsStaysSmallAndKeepsItsExtremes) {
    constexpr int kReadings = 24 * 3600 * 5;
    Telemetry record;
    SampledTimes times;
    for (int at = 0; at < kReadings; ++at) {
        const bool is_spike = at == 123456;
        record.add(Point{at / 5.0, is_spike ? 99 : 60, 300, is_spike ? 200 : 1900});
        record.add(Xid{.xid = is_spike ? 79U : 31U, .deliberate = !is_spike});
        times.add(at);
    }
    EXPECT_LE(record.points.size(), Telemetry::kMostPoints);
    EXPECT_GT(record.points.back().t_s, 0.99 * 24 * 3600);
    Point all;
    for (const Point& point : record.points) {
        merge(all, point);
    }
    EXPECT_EQ(all.temperature_c, 99);
    EXPECT_EQ(all.sm_mhz, 200);
    EXPECT_EQ(record.xid_count, kReadings);
    EXPECT_EQ(record.xids.size(), Telemetry::kMostXids);
    EXPECT_EQ(record.xids.back().xid, 79);
    EXPECT_LT(times.milliseconds().size(), 4096);
    EXPECT_GT(times.milliseconds().back(), 0.99 * kReadings);
}
