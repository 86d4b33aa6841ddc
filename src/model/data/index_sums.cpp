#include "model/data/index_sums.h"

#include "support/integers.h"

#include <array>

namespace culimit {
namespace {

constexpr u128 kWord = u128{1} << 32;

u128 sum_below(u128 end) {
    return end * (end - 1) / 2;
}

// (n - 1) n (2n - 1) / 6, divided before the product can wrap.
u128 squares_below(u128 end) {
    std::array<u128, 3> factors{end - 1, end, 2 * end - 1};
    factors.at(end % 2 == 0 ? 1 : 0) /= 2;
    factors.at(end % 3 == 0 ? 1 : end % 3 == 1 ? 0 : 2) /= 3;
    return factors[0] * factors[1] * factors[2];
}

Tally sums_below(u128 end) {
    const u128 high = end / kWord;
    const u128 low = end % kWord;
    return {.count = static_cast<u64>(end),
            .low_word_sum = static_cast<u64>(high * sum_below(kWord) + sum_below(low)),
            .high_word_sum = static_cast<u64>(kWord * sum_below(high) + high * low),
            .square_sum = static_cast<u64>(squares_below(end))};
}

} // namespace

Tally index_sums(i64 first, i64 end) {
    // Kernels see a negative index as 2^64 more.
    const auto from_zero = [](i64 index) {
        Tally sums = sums_below(static_cast<u64>(index));
        if (index < 0) {
            add_sums(sums, sums_below(kWord * kWord), -1);
        }
        return sums;
    };
    Tally sums = from_zero(end);
    add_sums(sums, from_zero(first), -1);
    return sums;
}

bool same_indices(const Tally& left, const Tally& right) {
    return left.count == right.count && left.low_word_sum == right.low_word_sum &&
           left.high_word_sum == right.high_word_sum;
}

void add_sums(Tally& total, const Tally& part, i64 times) {
    const auto factor = static_cast<u64>(times);
    total.count += factor * part.count;
    total.low_word_sum += factor * part.low_word_sum;
    total.high_word_sum += factor * part.high_word_sum;
    total.square_sum += factor * part.square_sum;
}

} // namespace culimit
