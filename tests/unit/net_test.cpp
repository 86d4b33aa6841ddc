#include "model/data/contents.h"
#include "model/plan/net.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

using namespace culimit;

namespace {

Shape random_shape(std::mt19937_64& random) {
    const u64 rows = 1 + random() % 6;
    const u64 columns = 1 + random() % 6;
    const bool row_major = random() % 2 == 0;
    const u64 gap = random() % 3 == 0 ? 0 : random() % 300;
    Shape shape = matrix_shape(rows, columns, (row_major ? columns : rows) + gap, row_major);
    shape.batches = 1 + random() % 4;
    shape.view.batch_stride = divider(shape.view.batch_stride.divisor + random() % 300);
    shape.view.offset = random() % 5;
    return shape;
}

std::vector<i64> indices_in_use(const Shape& shape) {
    std::vector<i64> indices;
    for (i64 index = 0; index < static_cast<i64>(shape.extent()); ++index) {
        if (cell_at(shape.view, index).inside) {
            indices.push_back(index);
        }
    }
    return indices;
}

} // namespace

TEST(RingProperty, AnOperandFitsExactlyWhereNoTwoElementsShareMemory) {
    std::mt19937_64 random(3);
    constexpr i64 kRing = 101;
    std::array<int, 2> answers{};
    for (int turn = 0; turn < 3000; ++turn) {
        const Shape shape = random_shape(random);
        std::set<i64> places;
        for (const i64 index : indices_in_use(shape)) {
            places.insert(index % kRing);
        }
        const bool fits = fits_ring({shape, 4}, 4 * kRing);
        ASSERT_EQ(fits, places.size() == shape.elements_in_use()) << turn;
        ++answers.at(fits ? 1 : 0);
    }
    EXPECT_GT(std::min(answers[0], answers[1]), 500);
}

TEST(RingProperty, AViewThatSkipsGapsVisitsEachElementInUseOnce) {
    std::mt19937_64 random(4);
    for (int turn = 0; turn < 1000; ++turn) {
        Shape shape = random_shape(random);
        shape.view.skips_gaps = true;
        std::vector<i64> visited(shape.elements_in_use());
        for (std::size_t position = 0; position < visited.size(); ++position) {
            visited[position] = index_at(shape.view, static_cast<i64>(position));
        }
        ASSERT_EQ(visited, indices_in_use(shape)) << turn;
    }
}
