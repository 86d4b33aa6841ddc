#include "runner/hunt/libraries/call_drawer.h"

#include "model/plan/net.h"

namespace culimit {
namespace {

constexpr auto kAlignments = std::to_array<i64>({1, 1, 2, 4, 4, 8, 8, 8, 16, 16});
constexpr auto kScales = std::to_array<i64>({1, 1, 1, 2, 3, -1, -2});
constexpr auto kTiles = std::to_array<i64>({16, 32, 64, 64, 128, 128, 256});
constexpr auto kTilesOfGrid = std::to_array<u64>({1, 16, 128});

} // namespace

std::vector<std::size_t> CallDrawer::positions_of(ParameterRole role) const {
    std::vector<std::size_t> positions;
    for (std::size_t at = 0; at < routine_.parameters.size(); ++at) {
        if (routine_.parameters[at].role == role) {
            positions.push_back(at);
        }
    }
    return positions;
}

// Each power of two below that one is as likely as the next.
i64 CallDrawer::by_magnitude(u64 largest_power) {
    const u64 least = u64{1} << below(largest_power);
    return static_cast<i64>(least + below(least));
}

i64 CallDrawer::draw_size(const Parameter& parameter) {
    if (!parameter.is_required()) {
        return chance(70) ? static_cast<i64>(2 + below(3)) : by_magnitude(9);
    }
    const auto required =
        static_cast<u64>(std::count_if(routine_.parameters.begin(), routine_.parameters.end(),
                                       [](const Parameter& one) { return one.is_required(); }));
    const i64 size = by_magnitude(10 + 12 / required);
    if (size == 1 || chance(15)) {
        return size;
    }
    const i64 multiple = chance(75) ? alignment_ : i64{1} << below(8);
    const i64 rounded = (size + multiple - 1) / multiple * multiple;
    return chance(90) ? rounded : rounded + (chance(50) ? 1 : -1);
}

Pick CallDrawer::draw_stride(const Parameter& parameter) {
    if (!is_padded(parameter)) {
        const i64 increment = by_magnitude(4);
        return chance(50) ? Pick{} : Pick{chance(75) ? increment : -increment};
    }
    if (parameter.batch_layout && chance(15)) {
        return {parameter.batch_layout->leading.empty() || chance(40) ? Pick::kSharedMatrix
                                                                      : Pick::kInterleaved,
                alignment_};
    }
    if (chance(parameter.role == ParameterRole::batch_stride ? 70 : 25)) {
        return {};
    }
    return {chance(70) ? 0 : by_magnitude(3), chance(85) ? alignment_ : i64{1} << below(6)};
}

Pick CallDrawer::draw_pick(const Parameter& parameter) {
    const auto unless_usual = [&](u64 percent, i64 value) {
        return chance(percent) ? Pick{} : Pick{value};
    };
    if (parameter.role == ParameterRole::option || parameter.role == ParameterRole::check) {
        // One that only some calls have is set in more of those.
        const u64 usual = parameter.applies_if                     ? 55
                          : parameter.role == ParameterRole::check ? 70
                                                                   : 88;
        return unless_usual(usual, parameter.is_word()
                                       ? static_cast<i64>(below(parameter.choices.size()))
                                   : parameter.default_value == "true" ? 0
                                                                       : 1);
    }
    if (parameter.kind == ParameterKind::choice) {
        const bool has_usual =
            parameter.default_value == "auto" || parameter.role == ParameterRole::layout;
        return unless_usual(has_usual ? 45 : 0, static_cast<i64>(below(parameter.choices.size())));
    }
    if (parameter.kind == ParameterKind::flag) {
        return unless_usual(50, 1);
    }
    switch (parameter.role) {
    case ParameterRole::size:
        return unless_usual(parameter.is_required() ? 0 : 65, draw_size(parameter));
    case ParameterRole::layout:
        return unless_usual(40, std::min(parameter.most, by_magnitude(parameter.most <= 128 ? 7
                                                                      : chance(80)          ? 12
                                                                                            : 17)));
    case ParameterRole::stride:
    case ParameterRole::batch_stride:
        return draw_stride(parameter);
    case ParameterRole::offset:
        return unless_usual(85, chance(50) ? alignment_ : i64{1} << below(4));
    case ParameterRole::workspace:
        return unless_usual(65, chance(40) ? 0 : i64{1} << (10 + below(16)));
    case ParameterRole::scale:
        return parameter.allows_fractions && chance(12)
                   ? Pick{one_of(kScales) * 3, chance(50) ? 8 : 10}
                   : unless_usual(55, one_of(kScales));
    case ParameterRole::rank:
        return unless_usual(20, 1 + static_cast<i64>(below(static_cast<u64>(
                                        std::min<i64>(parameter.most, chance(95) ? 7 : 31)))));
    default:
        return {};
    }
}

Call CallDrawer::draw_in(const NarrowForm& form) {
    constexpr i64 kAlignment = 16;
    Call call{&routine_};
    for (const Parameter& parameter : routine_.parameters) {
        call.picks.push_back(parameter.is_required() ? Pick{kAlignment * by_magnitude(8)}
                             : parameter.applies_if && parameter.role == ParameterRole::option
                                 ? draw_pick(parameter)
                                 : Pick{});
    }
    for (const auto& [name, word] : form.words) {
        const Parameter& parameter = *routine_.find(name);
        const std::vector<std::string_view>& choices = parameter.choices;
        call.picks[routine_.position_of(parameter)] = {
            parameter.kind == ParameterKind::flag ? i64{word == "true"}
            : word == NarrowForm::kAnyChoice      ? static_cast<i64>(below(choices.size()))
                                             : std::ranges::find(choices, word) - choices.begin()};
    }
    return call;
}

Call CallDrawer::draw() {
    if (!routine_.narrow_forms.empty() && chance(25)) {
        return draw_in(one_of(routine_.narrow_forms));
    }
    alignment_ = one_of(kAlignments);
    Call call{&routine_};
    for (const Parameter& parameter : routine_.parameters) {
        call.picks.push_back(draw_pick(parameter));
    }
    return call;
}

Call CallDrawer::draw_plain() {
    Call call{&routine_};
    for (const Parameter& parameter : routine_.parameters) {
        const bool varies =
            parameter.role <= ParameterRole::layout && parameter.kind != ParameterKind::number;
        call.picks.push_back(parameter.is_required()
                                 ? Pick{chance(60) ? i64{2} << below(6) : 1 + by_magnitude(7)}
                             : varies && chance(30) ? draw_pick(parameter)
                                                    : Pick{});
    }
    return call;
}

Call CallDrawer::vary(Call call) {
    const std::vector<std::size_t> sizes = positions_of(ParameterRole::size);
    const std::vector<std::size_t> ranks = positions_of(ParameterRole::rank);
    alignment_ = one_of(kAlignments);
    for (u64 changes = 1 + below(3); changes != 0; --changes) {
        const u64 kind = below(100);
        const std::size_t at = kind < 35                     ? one_of(sizes)
                               : kind < 50 && !ranks.empty() ? one_of(ranks)
                                                             : below(call.picks.size());
        Pick& pick = call.picks[at];
        if (contains(sizes, at) && pick.value && chance(60)) {
            // Up to twice or half as large, and as well aligned.
            const i64 step = std::min<i64>(*pick.value & -*pick.value, 16);
            const i64 scaled = *pick.value * static_cast<i64>(50 + below(150)) / 100;
            pick.value = std::max(step, scaled / step * step);
        } else {
            pick = draw_pick(routine_.parameters[at]);
        }
    }
    return call;
}

Call CallDrawer::leave_remainders(Call call) {
    std::vector<std::size_t> sizes = positions_of(ParameterRole::size);
    std::erase_if(sizes, [&](std::size_t at) { return !routine_.parameters[at].is_required(); });
    const std::size_t chosen = one_of(sizes);
    i64 alignment = 1;
    for (const std::size_t at : sizes) {
        i64& size = call.picks[at].value.value();
        const i64 own_alignment = std::min<i64>(size & -size, 16);
        alignment = std::max(alignment, own_alignment);
        if (at == chosen || (size > 1 && chance(20))) {
            const i64 tile = one_of(kTiles);
            // The calls that are kept tend to be the smallest that reach their kernels.
            const i64 fewest_tiles = at == chosen && chance(50) ? by_magnitude(4) : 1;
            const i64 whole_tiles = std::max(fewest_tiles, (size + tile / 2) / tile) * tile;
            // Many kernels take only sizes that are as aligned as their strides.
            const i64 least = chance(60) ? 1 : std::min<i64>(own_alignment, 8);
            size = whole_tiles + (chance(75) ? least : -least);
        }
    }
    for (const std::size_t at : positions_of(ParameterRole::stride)) {
        if (Pick& pick = call.picks[at]; is_padded(routine_.parameters[at])) {
            pick = {pick.value.value_or(0), std::max(pick.multiple, alignment)};
        }
    }
    return call;
}

bool CallDrawer::is_small(const PlannedCall& planned) const {
    constexpr double kWorkOfMultiprocessor = 1 << 26;
    constexpr double kLongestSerialSeconds = 0.015;
    double work = 1;
    for (const std::size_t at : positions_of(ParameterRole::size)) {
        work *= static_cast<double>(planned.number(routine_.parameters[at].name));
    }
    const Plan& plan = planned.plan;
    return plan.routine().serial_seconds <= kLongestSerialSeconds &&
           work <= kWorkOfMultiprocessor * static_cast<double>(facts_.multiprocessors) &&
           std::all_of(plan.buffers.begin(), plan.buffers.end(),
                       [&](const Buffer& buffer) { return buffer.bytes <= plan.net_bytes / 8; });
}

// An index that wraps in bytes has mostly wrapped by the time it would in elements.
Threshold CallDrawer::draw_span_threshold() {
    return kSpanThresholds.at(below(chance(50) ? 2 : kSpanThresholds.size()));
}

bool CallDrawer::stretch_stride(Call& call, const Plan& plan) {
    std::vector<Stretch> stretches;
    for (BufferId id = 0; id < plan.operands().size(); ++id) {
        for (const auto& [name, steps] : plan.buffers[id].operand.value().spacings) {
            if (!name.empty() && steps != 0) {
                stretches.push_back({routine_.position_of(*routine_.find(name)), id});
            }
        }
    }
    if (stretches.empty()) {
        return false;
    }
    // Few calls have a batch, so its strides are preferred.
    const Stretch& one = one_of(stretches);
    const Stretch& rival = one_of(stretches);
    Stretch& stretch = call.stretch.emplace(
        routine_.parameters[rival.parameter].role == ParameterRole::batch_stride ? rival : one);
    stretch.threshold = draw_span_threshold();
    // An offset may be narrow only where a tile starts, which can be well short of the last
    // element.
    stretch.percent_beyond = chance(50) ? 0 : below(90);
    return true;
}

std::size_t CallDrawer::shorten_others(Call& call, const std::vector<std::size_t>& candidates,
                                       i64 longest_other) {
    const std::size_t chosen = one_of(candidates);
    for (const std::size_t at : positions_of(ParameterRole::size)) {
        std::optional<i64>& size = call.picks[at].value;
        if (at != chosen && !routine_.parameters[at].is_required()) {
            size.reset();
        } else if (at != chosen && size > std::max<i64>(longest_other, 4)) {
            size = longest_other > 4 ? longest_other : static_cast<i64>(2 + below(3));
        }
    }
    for (const std::size_t at : positions_of(ParameterRole::layout)) {
        // Such as the entries of a row, which depend on a size.
        call.picks[at] =
            routine_.parameters[at].kind == ParameterKind::number ? Pick{} : call.picks[at];
    }
    return chosen;
}

bool CallDrawer::stretch_past_grid(Call& call, const Plan& plan) {
    const u64 limit = kGridLimit * one_of(kTilesOfGrid);
    const std::vector<std::size_t> sizes = sizes_to_lengthen(call, plan);
    if (sizes.empty()) {
        return false;
    }
    const std::size_t chosen =
        shorten_others(call, sizes, static_cast<i64>((kGridLimit << 6) / limit));
    if (counts_batches(routine_.parameters[chosen], plan)) {
        shorten_others(call, {chosen}, limit == kGridLimit ? 16 : 4);
    }
    call.stretch = {chosen, 0, {Threshold::Unit::blocks, limit}, chance(50) ? 0 : below(10)};
    return true;
}

} // namespace culimit
