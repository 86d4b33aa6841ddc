#include "model/data/boundary.h"
#include "model/data/index_sums.h"
#include "tests/assertions.h"
#include "worker/checks/check_queue.h"
#include "worker/checks/thread_sums.h"
#include "worker/host/host_device.h"

#include <cstring>
#include <random>
#include <set>

using namespace culimit;

namespace {

class Checking : public testing::Test {
protected:
    std::unique_ptr<Device> device = open_host_device();
    Checker checker{*device};
    Allocation memory = device->allocate({kMiB, 8, MemorySpace::device, Guard::canary});
};

} // namespace

TEST(IndexSums, MatchPlainSumsAcrossEveryWordBoundary) {
    for (const i64 first : {0L, -700L, -300L, (1L << 32) - 250, (1L << 41) - 3, (1L << 62) + 5}) {
        Tally plain{};
        for (i64 index = first; index < first + 500; ++index) {
            const auto seen = static_cast<u64>(index);
            add_sums(plain, {1, seen & 0xffffffff, seen >> 32, seen * seen});
        }
        const Tally closed = index_sums(first, first + 500);
        EXPECT_TRUE(same_indices(closed, plain)) << first;
        EXPECT_EQ(closed.square_sum, plain.square_sum) << first;
    }
}

TEST(ThreadSums, AnIndexThatWrapsAt2To32IsSeenThoughTheCountIsRight) {
    Tally wrapped = index_sums(0, 1L << 32);
    add_sums(wrapped, index_sums(0, 256));
    EXPECT_TRUE(examine_thread_sums(wrapped, (1UL << 32) + 256).has_value());
    EXPECT_FALSE(
        examine_thread_sums(index_sums(0, (1L << 32) + 256), (1UL << 32) + 256).has_value());
}

TEST(ThreadSums, LocatesALostTailAndARepeatedBlock) {
    EXPECT_EQ(examine_thread_sums(index_sums(0, 1L << 32), 1UL << 40)->first_bad, 1L << 32);
    Tally repeated = index_sums(0, 5000);
    add_sums(repeated, index_sums(1024, 1280));
    EXPECT_TRUE(has(examine_thread_sums(repeated, 5000)->reason,
                    "256 of 5,000 threads ran twice; the first is thread 1,024"));
}

TEST(Boundary, IsTheNearestInElementsOrBytes) {
    EXPECT_EQ(nearest_boundary(1L << 32, (1UL << 32) + 1, 1), "2^32 + 0 elements");
    EXPECT_EQ(nearest_boundary((1L << 29) - 1, 1UL << 33, 4), "2^31 - 4 bytes");
    EXPECT_EQ(nearest_boundary(1028, 1028, 4), "end + 0 elements");
    EXPECT_EQ(nearest_boundary(-2, 1028, 4), "start - 2 elements");
}

TEST(Patterns, SumsAreExactInFloatArithmetic) {
    const Pattern left = addends(ElementType::f32, 1);
    const Pattern right = addends(ElementType::f32, 2);
    const auto at = [](const Pattern& pattern, i64 index) {
        return std::bit_cast<float>(static_cast<u32>(pattern_element(pattern, index, 4)));
    };
    for (i64 index = (1L << 32) - 5000; index < (1L << 32) + 5000; ++index) {
        ASSERT_EQ(double{at(left, index)} + at(right, index),
                  at(sum_of(ElementType::f32, left, right), index));
    }
}

TEST(Patterns, WordsHaveNoPeriodAtAPowerOfTwo) {
    for (int power = 0; power < 63; ++power) {
        EXPECT_NE(pattern_word(noise(9), 5), pattern_word(noise(9), 5 + (1L << power))) << power;
    }
}

TEST(Patterns, NorHaveSingleBytesUpTo4TiB) {
    for (int power = 0; power <= 42; ++power) {
        int alike = 0;
        for (i64 index = 0; index < 1000; ++index) {
            alike += pattern_element(noise(9), index, 1) ==
                             pattern_element(noise(9), index + (1L << power), 1)
                         ? 1
                         : 0;
        }
        EXPECT_LT(alike, 100) << power;
    }
}

TEST_F(Checking, FindsExactlyTheDamagedElementsOfAnySpan) {
    std::mt19937_64 random(99);
    for (int turn = 0; turn < 400; ++turn) {
        const u64 size = u64{1} << random() % 4;
        const i64 first = static_cast<i64>(random() % 100) - 50;
        const u64 count = 1 + random() % (turn % 2 == 0 ? 40 : 100000);
        const SpanData target{span_of(memory.data, first, first + static_cast<i64>(count), size),
                              noise(random())};
        checker.fill(target);
        std::set<i64> damaged;
        for (u64 left = random() % 4; left != 0; --left) {
            damaged.insert(first + static_cast<i64>(random() % count));
        }
        for (const i64 index : damaged) {
            memory.data[index * static_cast<i64>(size) + static_cast<i64>(random() % size)] ^= 0x10;
        }
        const Tally tally = checker.verify({target}).front();
        ASSERT_EQ(tally.mismatches, damaged.size());
        if (!damaged.empty()) {
            ASSERT_EQ(target.span.end - static_cast<i64>(tally.first_bad_from_end),
                      *damaged.begin());
            ASSERT_EQ(first + static_cast<i64>(tally.last_bad_from_start), *damaged.rbegin());
        }
    }
}

TEST_F(Checking, AFillTouchesNothingOutsideItsSpan) {
    std::memset(memory.data, 7, 64);
    checker.fill({span_of(memory.data, 3, 41, 1), Pattern{.flip = 0}});
    EXPECT_EQ(std::count(memory.data, memory.data + 64, 7), 64 - 38);
}

TEST_F(Checking, TheHostCatchesACheckerThatPassesWrongData) {
    const Buffer buffer{"out", ElementType::uint8, 100000};
    const Check check{&buffer, Region::output, {span_of(memory.data, 0, 100000, 1), noise(1)}};
    checker.fill(check.target);
    EXPECT_FALSE(examine(check, index_sums(0, 100000), checker).has_value());
    memory.data[65536] ^= 1;
    EXPECT_EQ(examine(check, index_sums(0, 100000), checker).value().first_bad, 65536);
}

TEST_F(Checking, AStrayWriteComesBeforeTheWrongOutputThatItMayExplain) {
    const Buffer buffer{"out", ElementType::uint8, 100};
    CheckQueue checks;
    EXPECT_THROW(checks.conclusion(), CheckerFailed);
    checks.queue({&buffer, Region::output, {span_of(memory.data, 0, 100, 1), Pattern{.flip = 1}}});
    checks.queue({&buffer, Region::zone, {span_of(memory.data, -8, 0, 1), Pattern{.flip = 1}}});
    checks.run_queued(checker);
    EXPECT_EQ(checks.conclusion().outcome, Outcome::out_of_bounds);
    EXPECT_EQ(checks.conclusion().first_bad, -8);
}
