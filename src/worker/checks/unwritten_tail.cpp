#include "worker/checks/unwritten_tail.h"

#include <numeric>

namespace culimit {

void look_for_unwritten_tail(const Check& check, Checker& checker, Observation& seen) {
    if (!check.kind || seen.unwritten.value_or(0) == 0 || seen.unwritten == seen.mismatches) {
        return;
    }
    const auto tally_of = [&](i64 first, i64 end) {
        SpanData part = check.target;
        part.span.first = first;
        part.span.end = end;
        return checker.verify({part}).front();
    };
    // The last element that was written wrongly lies in [low, high).
    const i64 end = seen.last_bad.value() + 1;
    i64 high = end;
    for (i64 low = seen.first_bad.value(); high - low > 1;) {
        const i64 middle = std::midpoint(low, high);
        const Tally upper = tally_of(middle, high);
        (upper.mismatches != upper.unwritten ? low : high) = middle;
    }
    if (const Tally tail = tally_of(high, end); tail.mismatches != 0) {
        seen.details.emplace_back(kUnwrittenFrom, bad_range(tail, high, end).first);
    }
}

} // namespace culimit
