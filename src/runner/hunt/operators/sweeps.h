// The shapes at which a hunt tests an operator, the most telling first.
#pragma once

#include "model/operators/repetition.h"

namespace culimit {

// What is enlarged: an axis past the limits of a grid, a stride, or an axis until a tensor passes
// 2^31 or 2^32 elements.
enum class Reach { long_axis, wide_stride, many_elements };

// One shape at several sizes.
struct OperatorSweep {
    Reach reach;
    // Every operator has those of one round before any has the next.
    u64 round;
    // A long axis rises, and ends at its first failure, since a kernel whose index has overflowed
    // may loop for very long further on. The others fall, and end at the first that can be checked.
    std::vector<TestOperator> tests;
};

// The first test is the smallest and plainest.
std::vector<OperatorSweep> sweeps_of(const DeclaredOperator& declared, const std::string& file);

} // namespace culimit
