#include "worker/checks/unwritten_tail.h"

#include "support/bisect.h"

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
    const i64 end = seen.last_bad.value() + 1;
    // From here on, no element was written wrongly.
    i64 high = end;
    bisect({end, seen.first_bad.value()}, [&](i64 middle) {
        const Tally upper = tally_of(middle, high);
        high = upper.mismatches == upper.unwritten ? middle : high;
        return high != middle;
    });
    if (const Tally tail = tally_of(high, end); tail.mismatches != 0) {
        seen.details.emplace_back(kUnwrittenFrom, bad_range(tail, high, end).first);
    }
}

} // namespace culimit
