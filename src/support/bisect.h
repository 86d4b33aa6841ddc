// Halves a range down to two neighbouring values, one good and one bad.
#pragma once

#include "support/integers.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace culimit {

// Either may be the greater.
struct Bracket {
    i64 good;
    i64 bad;

    u64 width() const { return static_cast<u64>(std::max(good, bad) - i128{std::min(good, bad)}); }
};

// It tries only values that are a multiple of `step` from the bad end, and the `likely` ones first.
// Where `is_bad` gives none, for any value but a likely one, the bracket stays as wide as it is.
template <class IsBad>
Bracket bisect(Bracket bracket, const IsBad& is_bad, u64 step = 1, std::vector<i64> likely = {}) {
    std::sort(likely.begin(), likely.end());
    while (bracket.width() > step) {
        std::erase_if(likely, [&](i64 value) {
            return value <= std::min(bracket.good, bracket.bad) ||
                   value >= std::max(bracket.good, bracket.bad);
        });
        const auto half = static_cast<i64>(std::max<u64>(1, bracket.width() / 2 / step) * step);
        const i64 value = !likely.empty()              ? likely[(likely.size() - 1) / 2]
                          : bracket.good < bracket.bad ? bracket.bad - half
                                                       : bracket.bad + half;
        if (const std::optional<bool> bad = is_bad(value)) {
            (*bad ? bracket.bad : bracket.good) = value;
        } else if (std::erase(likely, value) == 0) {
            break;
        }
    }
    return bracket;
}

} // namespace culimit
