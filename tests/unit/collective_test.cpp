#include "model/plan/collective.h"
#include "tests/assertions.h"

using namespace culimit;

// The stand-in for NCCL cannot hold so many ranks or elements.
TEST(CollectiveData, SumsAreExactInAnyOrderAndDoNotRepeatPast32Bits) {
    for (const auto& [type, ranks] :
         {std::pair(ElementType::bf16, 256U), std::pair(ElementType::f16, 100U),
          std::pair(ElementType::f32, 1000U)}) {
        Collective call{CollectiveOp::all_reduce, type, ranks, u64{1} << 33, 5};
        ASSERT_EQ(call.inexactness(), "");
        u64 repeats = 0;
        for (u64 index = 0; index < 32; ++index) {
            double sum = 0;
            double magnitudes = 0;
            for (call.seat.rank = 0; call.seat.rank < ranks; ++call.seat.rank) {
                const double term = value_of(type, collective_element(call.sent_data(1), index));
                sum += term;
                magnitudes += std::abs(term);
            }
            const CollectiveData received = call.received_data(1);
            EXPECT_EQ(value_of(type, collective_element(received, index)), sum);
            EXPECT_LE(magnitudes, traits_of(type).largest_whole);
            repeats += collective_element(received, index) ==
                               collective_element(received, index + (u64{1} << 32))
                           ? 1
                           : 0;
        }
        EXPECT_LT(repeats, 24);
    }
    EXPECT_NE((Collective{CollectiveOp::all_reduce, ElementType::bf16, 257}).inexactness(), "");
}
