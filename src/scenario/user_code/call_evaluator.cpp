#include "scenario/user_code/call_evaluator.h"

#include <cmath>
#include <numeric>

namespace culimit {
namespace {

u64 scalar_bits(ElementType type, const Setting& setting, Scope& scope) {
    const Number value = scope.number(setting);
    if (is_floating(type)) {
        const u64 bits = nearest_real(type, value.to_double());
        const bool is_cut = is_fp8(type) && std::abs(value.to_double()) >
                                                value_of(type, nearest_real(type, HUGE_VAL));
        if (std::isinf(value_of(type, bits)) || is_cut) {
            setting.place.fail(
                formatted("{} does not fit the type {}", value.to_double(), name_of(type)));
        }
        return bits;
    }
    const i128 most = traits_of(type).largest_whole;
    const i128 least = is_unsigned(type) ? 0 : -most - 1;
    if (Number(kLargestSize) < value && !(Number(most) < value)) {
        return static_cast<u64>((value - (i128{1} << 64)).to_integer());
    }
    const i64 whole = scope.integer(setting);
    if (whole < least || whole > most) {
        setting.place.fail(formatted(
            "{} does not fit the type {}, which holds {} to {}{}", with_commas(whole),
            name_of(type), with_commas(least), with_commas(most),
            size_of(type) == 4
                ? formatted("; to wrap it on purpose, write {}({})", name_of(type), setting.written)
                : ""));
    }
    return static_cast<u64>(whole) & element_mask(size_of(type));
}

double tolerance_of(const std::optional<Setting>& setting, Scope& scope) {
    const double tolerance = setting ? scope.number(*setting).to_double() : 0;
    if (tolerance < 0) {
        setting->place.fail("a tolerance cannot be negative");
    }
    return tolerance;
}

u64 size_from(const Setting& setting, std::string_view what, i64 least, Scope& scope) {
    const i64 size = scope.integer(setting);
    if (size < least) {
        setting.place.fail(
            formatted("{} is {}, and must be at least {}", what, with_commas(size), least));
    }
    return static_cast<u64>(size);
}

void evaluate_range(const ArgumentSpec& spec, UserArgument& buffer, Scope& scope) {
    constexpr double kLargestEnd = 0x1p52;
    buffer.least = is_floating(buffer.type) ? -1 : 0;
    buffer.most = is_floating(buffer.type) ? 1 : 100;
    if (spec.range.empty()) {
        return;
    }
    const auto end = [&](const Setting& setting) {
        return value_of(buffer.type, scalar_bits(buffer.type, setting, scope));
    };
    buffer.least = end(spec.range.front());
    buffer.most = end(spec.range.back());
    if (buffer.least > buffer.most || std::max(-buffer.least, buffer.most) > kLargestEnd) {
        spec.range.back().place.fail(
            "a range is [LEAST, MOST], with neither further than 2^52 from 0");
    }
}

UserArgument evaluate_argument(const ArgumentSpec& spec, Scope& scope) {
    UserArgument argument = spec.fixed;
    if (spec.value) {
        argument.bits = scalar_bits(argument.type, *spec.value, scope);
        return argument;
    }
    for (const Setting& axis : spec.shape) {
        argument.shape.push_back(
            size_from(axis, axis.place.path.ends_with("count") ? "'count'" : "the axis", 1, scope));
    }
    if (spec.lanes > 1) {
        argument.shape.push_back(spec.lanes);
    }
    spec.place.blame([&] {
        argument.count =
            std::accumulate(argument.shape.begin(), argument.shape.end(), u64{1}, checked_multiply);
        argument.offset = checked_multiply(
            spec.offset ? size_from(*spec.offset, "'offset'", 0, scope) : 0, spec.lanes);
    });
    evaluate_range(spec, argument, scope);
    argument.tolerance.absolute = tolerance_of(spec.atol, scope);
    argument.tolerance.relative = tolerance_of(spec.rtol, scope);
    return argument;
}

Dim3 evaluate_cluster(const std::vector<Setting>& axes, Scope& scope) {
    std::array<u32, 3> blocks{1, 1, 1};
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        size_from(axes[axis], "'cluster'", 1, scope);
        blocks.at(axis) = static_cast<u32>(scalar_bits(ElementType::uint32, axes[axis], scope));
    }
    return {blocks[0], blocks[1], blocks[2]};
}

} // namespace

UserCall evaluate_call(const CallSpec& spec, const Named<Scalar>& values, Scope& scope) {
    UserCall call = spec.fixed;
    call.entry = std::get<std::string>(*find_named(values, spec.entry_key()));
    if (call.entry == call.reference) {
        spec.reference_place.fail(formatted("'{}' cannot be its own reference", call.entry));
    }
    for (const ArgumentSpec& argument : spec.arguments) {
        call.arguments.push_back(evaluate_argument(argument, scope));
    }
    for (const Setting& name : spec.formula_names) {
        call.values.emplace_back(name.written, *find_named(values, name.written));
    }
    if (!spec.cluster.empty()) {
        call.cluster = evaluate_cluster(spec.cluster, scope);
    }
    return call;
}

} // namespace culimit
