#include "runner/hunt/libraries/call.h"

#include "model/plan/net.h"
#include "scenario/defaults.h"

#include <bit>

namespace culimit {
namespace {

// A stretch keeps its parameter's remainder by this, since alignment picks the kernel.
constexpr i64 kKeptRemainder = 256;

Scalar scalar_for(const Parameter& parameter, const Pick& pick,
                  const std::optional<Scalar>& usual) {
    if (!pick.value) {
        return usual.value();
    }
    if (parameter.is_word()) {
        return std::string(parameter.choices[static_cast<std::size_t>(*pick.value)]);
    }
    if (parameter.kind == ParameterKind::flag) {
        return *pick.value != 0;
    }
    if (parameter.allows_fractions && *pick.value % pick.multiple != 0) {
        return static_cast<double>(*pick.value) / static_cast<double>(pick.multiple);
    }
    if (!is_padded(parameter)) {
        return *pick.value / (parameter.allows_fractions ? pick.multiple : 1);
    }
    if (*pick.value < 0) {
        return i64{0};
    }
    const u64 least =
        round_up(static_cast<u64>(std::get<i64>(usual.value())), static_cast<u64>(pick.multiple));
    return static_cast<i64>(checked_add(least, static_cast<u64>(*pick.value * pick.multiple)));
}

// Gives the batch stride, and widens the leading dimension so that it holds a run of each matrix.
i64 interleave(const Probe& routine, const BatchLayout& layout, i64 multiple,
               Named<Scalar>& values) {
    const i64 run =
        std::get<i64>(default_value(routine, *routine.find(layout.leading), values).value());
    const u64 step = round_up(static_cast<u64>(run), static_cast<u64>(multiple));
    i64& leading = std::get<i64>(entry_named(values, layout.leading));
    leading = std::max(leading, static_cast<i64>(checked_multiply(
                                    step, static_cast<u64>(number_named(values, layout.count)))));
    return static_cast<i64>(step);
}

Named<Scalar> values_of(const Call& call, std::optional<i64> stretched) {
    const std::vector<Parameter>& table = call.routine->parameters;
    Named<Scalar> values;
    values.reserve(table.size());
    for (std::size_t at = 0; at < table.size(); ++at) {
        const Parameter& parameter = table[at];
        const Pick& pick = call.picks[at];
        const bool needs_default = !pick.value || is_padded(parameter);
        Scalar value =
            stretched && at == call.stretch.value().parameter ? *stretched
            : parameter.batch_layout && pick.value == Pick::kInterleaved
                ? interleave(*call.routine, *parameter.batch_layout, pick.multiple, values)
                : scalar_for(parameter, pick,
                             needs_default ? default_value(*call.routine, parameter, values)
                                           : std::nullopt);
        if (const i64* const number = std::get_if<i64>(&value);
            number != nullptr && (*number < parameter.least || *number > parameter.most)) {
            throw ValueError("out of range");
        }
        values.emplace_back(parameter.name, std::move(value));
    }
    return values;
}

// Gives whether it dropped any.
bool drop_unused_picks(Call& call, const Named<Scalar>& values, const DeviceFacts& facts) {
    const std::optional<UserCall> no_call;
    const ProbeInput input{values, facts, 0, no_call, Guard::net};
    const std::vector<std::string_view>& used = call.routine->uses(input);
    bool dropped = false;
    for (std::size_t at = 0; at < call.picks.size(); ++at) {
        const Parameter& parameter = call.routine->parameters[at];
        if (call.picks[at].value &&
            (!contains(used, parameter.name) || !parameter.applies_to(input))) {
            call.picks[at] = {};
            dropped = true;
        }
    }
    return dropped;
}

PlannedCall planned(const Call& call, Named<Scalar> values, const DeviceFacts& facts) {
    Job job{std::string(call.routine->name), std::move(values), Guard::net};
    Plan plan = make_plan(job, facts);
    return {std::move(job), std::move(plan)};
}

const OperandLayout& stretched_operand(const Call& call, const Plan& plan) {
    const BufferId operand = call.stretch.value().operand;
    if (operand >= plan.operands().size()) {
        throw ValueError("the call no longer has that operand");
    }
    return plan.buffers[operand].operand.value();
}

std::optional<i64> solve(const Call& call, const PlannedCall& base, u64 elements,
                         const DeviceFacts& facts) {
    const Parameter& parameter = call.stretched();
    const OperandLayout& operand = stretched_operand(call, base.plan);
    if (parameter.role != ParameterRole::size) {
        for (const auto& [name, steps] : operand.spacings) {
            if (name == parameter.name && steps != 0) {
                return static_cast<i64>(ceil_div(elements, steps));
            }
        }
        return std::nullopt;
    }
    // An extent grows evenly with a size, or with its square, but for the rounding of padded
    // strides.
    const i64 size = base.number(parameter.name);
    std::array<double, 4> extents{static_cast<double>(operand.shape.extent())};
    for (std::size_t at = 1; at < extents.size(); ++at) {
        const i64 value = size + static_cast<i64>(at) * kKeptRemainder;
        const PlannedCall longer = planned(call, values_of(call, value), facts);
        extents.at(at) = static_cast<double>(stretched_operand(call, longer.plan).shape.extent());
    }
    const double missing = static_cast<double>(elements + 1) - extents[0];
    if (extents[1] == extents[0] || missing <= 0) {
        return std::nullopt;
    }
    // The first step may pass another size, which bends the line once.
    const double curvature = std::max(0.0, extents[3] - 2 * extents[2] + extents[1]);
    const double slope = extents[1] - extents[0] - curvature / 2;
    return size + static_cast<i64>(
                      std::ceil(2 * missing * kKeptRemainder /
                                (slope + std::sqrt(slope * slope + 2 * curvature * missing))));
}

std::optional<PlannedCall> plan_long_size(const Call& call, i64 value, const DeviceFacts& facts) {
    // Such as a square matrix beside a long vector. It is not worth asking the library about.
    constexpr u64 kBeyondAnyGpu = u64{1} << 40;
    PlannedCall made = planned(call, values_of(call, value), facts);
    const i64 longest =
        counts_batches(call.stretched(), made.plan) ? kMostHuntedBatches : kLongestHuntedSize;
    return value <= longest && footprint_of(made.plan).total < kBeyondAnyGpu
               ? std::optional(std::move(made))
               : std::nullopt;
}

std::optional<PlannedCall> plan_stretch(const Call& call, const PlannedCall& base,
                                        const DeviceFacts& facts) {
    const Stretch& stretch = call.stretch.value();
    const bool is_size = call.stretched().role == ParameterRole::size;
    if (stretch.value) {
        return is_size ? plan_long_size(call, *stretch.value, facts)
                       : planned(call, values_of(call, stretch.value), facts);
    }
    const u64 count =
        stretch.threshold.in_elements(stretched_operand(call, base.plan).element_bytes);
    const u64 wanted = count + count * stretch.percent_beyond / 100 - (stretch.stops_at_it ? 1 : 0);
    const std::optional<i64> least = stretch.threshold.unit == Threshold::Unit::blocks
                                         ? static_cast<i64>(wanted + 1)
                                         : solve(call, base, wanted, facts);
    const i64 start = base.number(call.stretched().name);
    if (!least || *least <= std::abs(start)) {
        return std::nullopt;
    }
    i64 value =
        *least + (stretch.stops_at_it ? 0 : (std::abs(start) - *least) & (kKeptRemainder - 1));
    if (is_size) {
        return *least <= kLongestHuntedSize
                   ? plan_long_size(call, std::min(value, kLongestHuntedSize), facts)
                   : std::nullopt;
    }
    // At some strides two elements would share memory in a ring.
    constexpr int kMostNudges = 4;
    for (int nudges = 0; nudges < kMostNudges; ++nudges, value += kKeptRemainder * 37) {
        PlannedCall made = planned(call, values_of(call, start < 0 ? -value : value), facts);
        if (fits_kept_memory(made.plan.buffers[stretch.operand], made.plan)) {
            return made;
        }
    }
    return std::nullopt;
}

} // namespace

std::string Threshold::text() const {
    if (unit == Unit::blocks) {
        return count == kGridLimit
                   ? with_commas(count)
                   : formatted("{} x {}", with_commas(kGridLimit), count / kGridLimit);
    }
    return formatted("2^{} {}", std::countr_zero(count),
                     unit == Unit::bytes ? "bytes" : "elements");
}

bool is_padded(const Parameter& parameter) {
    return parameter.role == ParameterRole::batch_stride ||
           (parameter.role == ParameterRole::stride && parameter.least > 0);
}

bool counts_batches(const Parameter& size, const Plan& plan) {
    return std::ranges::any_of(plan.operands(), [&](const Buffer& buffer) {
        return buffer.operand.value().batches == size.name;
    });
}

std::vector<std::size_t> sizes_to_lengthen(const Call& call, const Plan& plan) {
    const RoutineSubject& routine = plan.routine();
    std::vector<std::size_t> sizes;
    for (const Parameter& parameter : call.routine->parameters) {
        if (parameter.role == ParameterRole::size &&
            (!routine.is_compared() || contains(routine.checked_sizes, parameter.name))) {
            sizes.push_back(call.routine->position_of(parameter));
        }
    }
    return sizes;
}

std::optional<PlannedCall> plan_call(Call& call, const DeviceFacts& facts) {
    try {
        Named<Scalar> values = values_of(call, std::nullopt);
        if (drop_unused_picks(call, values, facts)) {
            values = values_of(call, std::nullopt);
        }
        std::optional<PlannedCall> made = planned(call, std::move(values), facts);
        // Its earlier call would be as wide, and have no ring to save memory.
        if (call.stretch && made->plan.routine().promise == Promise::same_bits) {
            return std::nullopt;
        }
        if (call.stretch && made->plan.routine().is_documented) {
            made = plan_stretch(call, *made, facts);
        }
        return made && made->plan.routine().is_documented ? std::move(made) : std::nullopt;
    } catch (const ValueError&) {
        return std::nullopt;
    }
}

std::optional<i64> value_reaching(const Call& call, u64 elements, const DeviceFacts& facts) {
    try {
        return solve(call, planned(call, values_of(call, std::nullopt), facts), elements, facts);
    } catch (const ValueError&) {
        return std::nullopt;
    }
}

} // namespace culimit
