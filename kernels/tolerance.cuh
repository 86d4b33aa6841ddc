// How far an output of a user's kernel may lie from what is expected.
#pragma once

#include "types.cuh"

namespace culimit {

struct Tolerance {
    double absolute = 0;
    double relative = 0;
    bool equal_nan = false;
};

CULIMIT_FUNCTION bool allows(const Tolerance& tolerance, double expected, double distance) {
    constexpr double kLargestFinite = 1.7976931348623157e308;
    const double magnitude = expected < 0 ? -expected : expected;
    // A share of infinity would allow anything.
    return magnitude <= kLargestFinite &&
           distance <= tolerance.absolute + tolerance.relative * magnitude;
}

CULIMIT_FUNCTION bool is_near(const Tolerance& tolerance, double expected, double actual) {
    if (expected != expected) {
        return tolerance.equal_nan && actual != actual;
    }
    return expected == actual ||
           allows(tolerance, expected, actual < expected ? expected - actual : actual - expected);
}

// The distance is taken in integers, since a double cannot tell large ones apart.
template <class Integer>
CULIMIT_FUNCTION bool is_near_integer(const Tolerance& tolerance, Integer expected,
                                      Integer actual) {
    const u64 above = static_cast<u64>(actual) - static_cast<u64>(expected);
    return allows(tolerance, static_cast<double>(expected),
                  static_cast<double>(actual < expected ? 0 - above : above));
}

} // namespace culimit
