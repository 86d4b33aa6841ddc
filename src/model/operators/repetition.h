// How an operator's results repeat along an axis, as two small runs of it show.
#pragma once

#include "kernels/tensor.cuh"
#include "model/operators/tensor.h"

namespace culimit {

// The data repeats after this many places of the axis, times the multiple that the axis must be.
// No power of two is a multiple of it, so an index that wraps finds other data.
inline constexpr u64 kShortPeriod = 7;
// Where the axis is long, it may be this many times longer, for windows with a step of 2, 3 or 4.
inline constexpr u64 kLongPeriodFactor = 12;
// The least periods of the two small runs. A case's length differs from the second's by a multiple
// of what that differs from the first's, since they show nothing of any other.
inline constexpr u64 kFirstRunPeriods = 4;
inline constexpr u64 kSecondRunPeriods = 7;
inline constexpr u64 kPeriodsBetweenRuns = kSecondRunPeriods - kFirstRunPeriods;
inline constexpr u64 kLeastCasePeriods = kSecondRunPeriods + kPeriodsBetweenRuns;

// What holds zeros between its first period and its last. A sum over the axis is then the same at
// any length.
enum class EmptyMiddle { nothing, gradients, gradients_and_inputs };

struct LearntResult {
    // Of the second small run.
    Tensor small;
    // For each of its axes, how much it grows with a period. None where it grows in another way.
    std::optional<std::vector<u64>> growth;
    // Whether the first small run foretold the second, and by how much it was off.
    bool repeats = false;
    double small_error = 0;
    double typical = 0;
    // The error that rounding is allowed.
    double rounding = 0;

    bool grows() const { return growth != std::vector<u64>(small.shape.size()); }
    // With that many periods more than the second small run.
    std::vector<u64> shape_after(u64 periods) const;
};

// None unless each axis grows by the same with each period.
std::optional<std::vector<u64>> growth_between(const Tensor& first, const Tensor& second);

// They take each axis of `large` to that of `small`, with the middle of `small` as their period.
std::vector<Fold> folds_onto(const Tensor& small, const Tensor& large,
                             const std::vector<u64>& growth);
// Those of the data of a tensor, whose axes have those periods, or 0.
std::vector<Fold> folds_of_data(const Tensor& tensor, const std::vector<u64>& periods,
                                bool has_empty_middle);

// For a result of that type that was computed from these inputs. It is 0 for whole numbers.
double rounding_of(ElementType result, const std::vector<Tensor>& inputs);
// An error that is over the tolerance and under this may still be rounding.
double least_accused_error(double tolerance);

// The place of an element on each axis, from its index in a tightly packed tensor.
std::vector<u64> coordinates_of(u64 index, const std::vector<u64>& shape);

} // namespace culimit
