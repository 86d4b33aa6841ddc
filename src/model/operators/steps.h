// The step of a plan that tests an operator at one size, and the details of its result.
#pragma once

#include "model/data/element_type.h"

#include <optional>

namespace culimit {

inline constexpr std::string_view kOperatorProbe = "operator";
inline constexpr std::string_view kTensorKernels = "tensor";

// The enlarged axis's length, or its stride, at the last call that was made, and the elements of
// the largest tensor there.
inline constexpr std::string_view kReachedDetail = "reached";
inline constexpr std::string_view kElementsDetail = "elements";
// The data repeats after so many places of that axis.
inline constexpr std::string_view kPeriodDetail = "period";
// What was wrong, such as "output" or "grad:x", and about where on that axis it began to be.
inline constexpr std::string_view kResultDetail = "result";
inline constexpr std::string_view kWrongFromDetail = "wrong_from";
// It starts the key of each result that does not repeat along the axis.
inline constexpr std::string_view kUncheckedDetail = "unchecked:";
// Of a result that differs by too much to pass, and by too little to be accused.
inline constexpr std::string_view kRoundingDetail = "rounding";
inline constexpr std::string_view kSmallSizesDetail = "at_small_sizes";

// The endings of the files that a run keeps for a failure: a script that shows it, and the user's
// file.
inline constexpr std::string_view kScriptEnding = "py";
inline constexpr std::string_view kOperatorsEnding = "operators.py";
// Where a bundle has the user's file, from its scenario.
inline constexpr std::string_view kBundledOperators = "source/operators.py";

inline constexpr u64 kLongestOperatorMs = 1500;

enum class TensorOrder { contiguous, channels_last };

constexpr auto names_of(TensorOrder /*tag*/) {
    return std::to_array<std::string_view>({"contiguous", "channels_last"});
}

struct TestOperator {
    std::string file;
    std::string function;
    // Of the other axes.
    Named<u64> sizes;
    std::string axis;
    // Where the length is 0, it is the first at which a tensor has more than `elements`.
    u64 length = 0;
    u64 elements = 0;
    // Where it is not 0, this is what is enlarged, and the length stays small.
    u64 stride = 0;
    // None for the operator's first.
    std::optional<ElementType> type;
    TensorOrder order = TensorOrder::contiguous;
    // Otherwise the middle of a gradient or an input may be zeros, so that sums can be checked.
    bool is_dense = false;
    // A call that would take longer than this on a GPU is not made.
    u64 longest_ms = kLongestOperatorMs;
    u64 salt = 0;
};

} // namespace culimit
