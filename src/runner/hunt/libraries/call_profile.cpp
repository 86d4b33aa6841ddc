#include "runner/hunt/libraries/call_profile.h"

#include "model/plan/net.h"

#include <bit>

namespace culimit {
namespace {

// A lower rank that the library does not offer is no limit of the routine.
bool has_usual_ranks(const Call& call) {
    for (std::size_t at = 0; at < call.picks.size(); ++at) {
        if (call.routine->parameters[at].role == ParameterRole::rank && call.picks[at].value) {
            return false;
        }
    }
    return true;
}

std::string identity_of(const Call& call, const Plan& plan, const Preview& preview) {
    if (!preview.kernels.empty()) {
        return preview.kernel_text();
    }
    std::string text = plan.call_under_test()->symbol + ' ' + preview.refusal;
    for (std::size_t at = 0; at < call.picks.size() && preview.refusal.empty(); ++at) {
        const Parameter& parameter = call.routine->parameters[at];
        const i64 value = call.picks[at].value.value_or(0);
        if (parameter.role == ParameterRole::size) {
            text += formatted(" {}<4^{}", parameter.name,
                              (std::bit_width(static_cast<u64>(value)) + 1) / 2);
        } else if (parameter.role <= ParameterRole::layout &&
                   parameter.kind != ParameterKind::number) {
            text += formatted(" {}#{}", parameter.name, value);
        }
    }
    return text;
}

std::string kind_of_shape(const Call& call, const Preview& preview) {
    constexpr i64 kTile = 64;
    constexpr i64 kLargestTile = 256;
    constexpr i64 kVector = 4;
    bool is_ragged = false;
    std::string settings;
    for (std::size_t at = 0; at < call.picks.size() && preview.refusal.empty(); ++at) {
        const Parameter& parameter = call.routine->parameters[at];
        const std::optional<i64>& value = call.picks[at].value;
        is_ragged |= parameter.role == ParameterRole::size && value > 1 && *value % kTile != 0;
        if (parameter.role == ParameterRole::size && value > kVector && *value % kVector != 0) {
            // A remainder after several turns of a loop is other code than one that stands alone.
            settings +=
                formatted(", {} {}{}", parameter.name, *value > kLargestTile ? "long and " : "",
                          *value % kTile == 1 ? "one over" : "uneven");
        }
        // A kernel mostly takes these as arguments, and branches on them.
        if (value < 0 && parameter.batch_layout) {
            settings += formatted(", {} {}", parameter.name,
                                  value == Pick::kSharedMatrix ? "0" : "interleaves");
        } else if (value && (parameter.role == ParameterRole::scale ||
                             parameter.role == ParameterRole::option ||
                             (parameter.role == ParameterRole::layout &&
                              parameter.kind == ParameterKind::choice && *value != 0))) {
            settings += formatted(
                ", {}{}", parameter.name,
                parameter.kind == ParameterKind::choice
                    ? "=" + std::string(parameter.choices[static_cast<std::size_t>(*value)])
                    : "");
        }
    }
    return (is_ragged ? "small, ragged" : "small") + settings;
}

std::string_view proportions_of(const Shape& shape) {
    const View& view = shape.view;
    const u64 rows = (view.row_major ? view.runs : view.run_length).divisor;
    const u64 columns = (view.row_major ? view.run_length : view.runs).divisor;
    return shape.batches > std::max(rows, columns) ? "batched"
           : std::min(rows, columns) <= 4          ? "thin"
           : rows > 2 * columns                    ? "tall"
           : columns > 2 * rows                    ? "wide"
                                                   : "square";
}

// Each check is made once for a kernel, and for each length of its sums. It is empty for a call
// that has only the usual check.
std::string kind_of_check(const Call& call, const Plan& plan) {
    std::string text;
    for (std::size_t at = 0; at < call.picks.size(); ++at) {
        const Parameter& parameter = call.routine->parameters[at];
        if (const i64 value = call.picks[at].value.value_or(0);
            parameter.role == ParameterRole::check && value != 0 && text.empty()) {
            text = formatted("{}={}", parameter.name,
                             parameter.choices[static_cast<std::size_t>(value)]);
        }
    }
    const Promise promise = plan.routine().promise;
    return promise != Promise::precision && promise != Promise::same_bits
               ? text
               : formatted("{}, terms<4^{}", text,
                           (std::bit_width(plan.routine().terms_covered.value_or(0)) + 1) / 2);
}

Aim aim_of(const Call& call, const Candidate& candidate) {
    if (!call.stretch) {
        const std::string check = kind_of_check(call, candidate.plan);
        return {.text = check.empty() ? kind_of_shape(call, candidate.preview) : "small, " + check};
    }
    const Stretch& stretch = *call.stretch;
    const Buffer& buffer = candidate.plan.buffers[stretch.operand];
    const OperandLayout& operand = buffer.operand.value();
    std::string text = formatted("{} {} {}", call.stretched().name,
                                 stretch.stops_at_it ? "at" : "past", stretch.threshold.text());
    if (call.stretched().role != ParameterRole::size) {
        // With a beta, say, a kernel reads its output too, by offsets of its own.
        for (std::size_t at = 0; at < call.picks.size(); ++at) {
            if (const Parameter& parameter = call.routine->parameters[at];
                parameter.role == ParameterRole::scale && call.picks[at].value) {
                text += formatted(", {}", parameter.name);
            }
        }
        return {operand.is_written ? Trigger::wide_output : Trigger::wide_input, Scale::small,
                std::move(text)};
    }
    if (stretch.threshold.unit == Threshold::Unit::blocks) {
        return {Trigger::long_dimension, Scale::past_grid, std::move(text)};
    }
    return {Trigger::long_dimension, Scale::dense,
            formatted("{} of a dense, {} {}", text, proportions_of(operand.shape), buffer.name)};
}

Cost cost_of(const Call& call, const Candidate& candidate) {
    constexpr double kOverhead = 2.5e-4;
    constexpr double kBytesASecond = 1e11;
    constexpr double kMapping = 0.02;
    const Plan& plan = candidate.plan;
    const RoutineSubject& routine = plan.routine();
    double seconds = (routine.is_compared() ? 3 : 1) * kOverhead +
                     (routine.check == CheckKind::compact ? 3 : 1) * routine.serial_seconds;
    for (const Buffer& buffer : plan.buffers) {
        const std::optional<OperandLayout>& operand = buffer.operand;
        const u64 bytes = operand && buffer.ring_bytes != 0
                              ? operand->shape.elements_in_use() * operand->element_bytes
                              : buffer.bytes;
        seconds += static_cast<double>(bytes) / kBytesASecond +
                   (fits_kept_memory(buffer, plan) ? 0 : kMapping);
    }
    if (!call.stretch || call.stretched().role != ParameterRole::size) {
        // Its preview has loaded the kernels, which is most of the set-up.
        return {seconds + call.routine->set_up_seconds / 4, seconds};
    }
    // A block takes about this long for each step of a long dimension, and to be started.
    constexpr double kStep = 8e-9;
    constexpr double kBlock = 5e-9;
    constexpr u64 kResidentBlocks = 1024;
    constexpr double kWorstToUsual = 4;
    // cuFFT works out tables as long as the transform.
    constexpr double kDoublingSize = 1 << 21;
    const auto length =
        static_cast<double>(number_named(candidate.job.params, call.stretched().name));
    const u64 blocks = candidate.preview.blocks;
    const double serial_s =
        kStep * length / static_cast<double>(std::clamp<u64>(blocks, 1, kResidentBlocks)) +
        kBlock * static_cast<double>(blocks);
    return {seconds + serial_s + call.routine->set_up_seconds * (1 + 2 * length / kDoublingSize),
            seconds + kWorstToUsual * serial_s};
}

} // namespace

Profile profile_of(const Call& call, const Candidate& candidate, bool is_known_legal) {
    const Plan& plan = candidate.plan;
    return {plan.call_under_test()->symbol,
            identity_of(call, plan, candidate.preview),
            aim_of(call, candidate),
            cost_of(call, candidate),
            name_of(plan.buffers.front().type),
            !candidate.preview.is_unsupported ||
                (is_known_legal && call.stretch && has_usual_ranks(call))};
}

} // namespace culimit
