// Simple values for a vector.
#pragma once

#include "periodic.cuh"

namespace culimit {

struct Ramp {
    i64 start;
    i64 step;
};

CULIMIT_FUNCTION i64 whole_at(const Ramp& ramp, const Cell& cell) {
    return ramp.start + ramp.step * static_cast<i64>(cell.row);
}

// It then holds pointers into the other buffer.
CULIMIT_HOST_AND_DEVICE void locate(Ramp& ramp, u64 /*own_address*/, u64 other_address) {
    ramp.start += static_cast<i64>(other_address);
}

// Small positive numbers, and at one row a negative one of greater magnitude, or of less.
struct Peak {
    Periodic others;
    u64 row;
    bool is_least;
};

CULIMIT_FUNCTION i64 whole_at(const Peak& peak, const Cell& cell) {
    if (cell.row == peak.row) {
        return peak.is_least ? -1 : -static_cast<i64>(peak.others.period.divisor + 2);
    }
    return static_cast<i64>(2 + periodic_at(peak.others, cell.row));
}

} // namespace culimit
