// Simple values for a vector.
#pragma once

#include "content.cuh"

namespace culimit {

struct Ramp {
    i64 start;
    i64 step;
};

CULIMIT_FUNCTION i64 whole_at(const Ramp& ramp, const Cell& cell) {
    return ramp.start + ramp.step * static_cast<i64>(cell.row);
}

// Small positive numbers, and at one row a negative one of greater magnitude.
struct Peak {
    Periodic others;
    u64 row;
};

CULIMIT_FUNCTION i64 whole_at(const Peak& peak, const Cell& cell) {
    return cell.row == peak.row ? -static_cast<i64>(peak.others.period.divisor + 1)
                                : static_cast<i64>(1 + periodic_at(peak.others, cell.row));
}

} // namespace culimit
