// A call of a routine, in a form that a hunt can vary: strides follow the sizes, and a stretch is
// solved anew when anything else changes.
#pragma once

#include "probes/job.h"

namespace culimit {

// What a call says of one parameter.
struct Pick {
    // With none it has its default. For a choice, the word's position. For a leading dimension or a
    // batch stride, how many times `multiple` is added to the default, once that is rounded up to
    // it. A scalar that allows fractions is divided by `multiple`.
    std::optional<i64> value;
    i64 multiple = 1;

    // Values for a batch stride that has a BatchLayout.
    static constexpr i64 kSharedMatrix = -1;
    static constexpr i64 kInterleaved = -2;

    bool operator==(const Pick& other) const = default;
};

// A number at which an index or a launch may break.
struct Threshold {
    enum class Unit { elements, bytes, blocks };

    Unit unit;
    u64 count;

    // Such as "2^31 elements" or "65,535 x 16".
    std::string text() const;
    u64 in_elements(u64 element_bytes) const {
        return unit == Unit::bytes ? count / element_bytes : count;
    }
};

inline constexpr u64 kGridLimit = 65535;
inline constexpr auto kSpanThresholds =
    std::to_array<Threshold>({{Threshold::Unit::elements, u64{1} << 31},
                              {Threshold::Unit::elements, u64{1} << 32},
                              {Threshold::Unit::bytes, u64{1} << 31},
                              {Threshold::Unit::bytes, u64{1} << 32}});
// Calls with a size near 2^31 have failed to return.
inline constexpr i64 kLongestHuntedSize = (i64{1} << 30) + 1;
// A billion batches can hold a GPU for minutes.
inline constexpr i64 kMostHuntedBatches = 10'000'000;

// One parameter is made large enough to take an operand, or a grid, past a threshold.
struct Stretch {
    // Its position in the routine's table.
    std::size_t parameter;
    BufferId operand;
    Threshold threshold;
    // How far past it.
    u64 percent_beyond = 0;
    // In place of what the threshold would give.
    std::optional<i64> value;
    // Then the operand has just as many elements as the threshold, where it can.
    bool stops_at_it = false;
};

struct Call {
    const Probe* routine;
    std::vector<Pick> picks;
    std::optional<Stretch> stretch;

    const Parameter& stretched() const { return routine->parameters[stretch.value().parameter]; }
    bool is_required(std::size_t position) const {
        return routine->parameters[position].is_required();
    }
    Call unstretched() const { return {routine, picks}; }
};

struct PlannedCall {
    Job job;
    Plan plan;

    i64 number(std::string_view name) const { return number_named(job.params, name); }
};

bool is_padded(const Parameter& parameter);
bool counts_batches(const Parameter& size, const Plan& plan);
// Their positions. Along any other size, the compact call would be as long, and as wrong.
std::vector<std::size_t> sizes_to_lengthen(const Call& call, const Plan& plan);

// None where the call is a mistake, is not documented, or cannot be stretched as it says. Picks of
// parameters that the chosen interface lacks are dropped.
std::optional<PlannedCall> plan_call(Call& call, const DeviceFacts& facts);

// The least value of a stretched parameter at which the operand's last element lies that many
// elements from its first. None where the parameter does not move it.
std::optional<i64> value_reaching(const Call& call, u64 elements, const DeviceFacts& facts);

} // namespace culimit
