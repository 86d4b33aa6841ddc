// The checker of an operator's tensors, at random shapes, layouts and lengths.
#include "support/dice.h"
#include "worker/host/host_device.h"
#include "worker/operators/tensor_checker.h"

#include <gtest/gtest.h>

#include <numeric>

namespace culimit {
namespace {

TEST(TensorChecker, PassesWhatRepeatsAndFindsAnyOneWrongElement) {
    const std::unique_ptr<Device> device = open_host_device();
    Checker checker(*device);
    Dice dice(1);
    for (int turn = 0; turn < 60; ++turn) {
        const std::size_t rank = 1 + dice.below(4);
        const std::size_t axis = dice.below(rank);
        std::vector<std::size_t> order(rank);
        std::iota(order.begin(), order.end(), 0);
        std::swap(order[dice.below(rank)], order[dice.below(rank)]);
        std::vector<u64> periods(rank);
        periods[axis] = 1 + dice.below(9);
        Tensor small{.type = dice.one_of(
                         std::array{ElementType::bf16, ElementType::f32, ElementType::int64})};
        while (small.shape.size() < rank) {
            small.shape.push_back(1 + dice.below(4));
        }
        small.shape[axis] = kSecondRunPeriods * periods[axis] + dice.below(periods[axis]);
        Tensor large = small;
        large.shape[axis] += dice.below(300) * periods[axis];
        const bool has_empty_middle = dice.chance(50);
        std::vector<Allocation> memory;
        for (Tensor* const tensor : {&small, &large}) {
            tensor->strides = packed_strides(tensor->shape, order);
            tensor->address = reinterpret_cast<u64>(
                memory.emplace_back(device->allocate({tensor->span_bytes()})).data);
            fill_with(checker, *tensor, folds_of_data(*tensor, periods, has_empty_middle),
                      {7, 1, 50, has_empty_middle});
        }
        const auto verify = [&] {
            return verify_against(checker, large, small, folds_onto(small, large, periods),
                                  {.typical = 1, .tolerance = 0.01});
        };
        ASSERT_EQ(verify().mismatches, 0) << turn;

        const u64 index = dice.below(large.elements());
        const std::vector<u64> place = coordinates_of(index, large.shape);
        u64 offset = 0;
        for (std::size_t at = 0; at < place.size(); ++at) {
            offset += place[at] * static_cast<u64>(large.strides[at]);
        }
        flip_bit(*device, memory.back().data + offset * size_of(large.type),
                 8 * size_of(large.type) - 2);
        const Tally tally = verify();
        EXPECT_EQ(tally.mismatches, 1) << turn;
        EXPECT_EQ(bad_range(tally, 0, static_cast<i64>(large.elements())).first, index) << turn;
    }
}

} // namespace
} // namespace culimit
