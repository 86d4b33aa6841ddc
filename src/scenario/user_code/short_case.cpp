#include "scenario/user_code/short_case.h"

namespace culimit {
namespace {

// The names that a setting follows from, and that follow from no other. To change one further down
// would leave the call's other numbers behind.
void add_roots(const Setting& setting, const Case& original, std::vector<std::string>& roots) {
    for (const std::string& name : names_in(setting.expression())) {
        const Setting* const fixed = find_named(original.point, name) != nullptr
                                         ? nullptr
                                         : find_named(original.spec->settings, name);
        if (fixed != nullptr && std::ranges::any_of(names_in(fixed->expression()), is_name)) {
            add_roots(*fixed, original, roots);
        } else if (is_name(name)) {
            add_missing(roots, {name});
        }
    }
}

// Such a size was written out as a number, and would take the call past its shorter buffers.
bool keeps_old_size(const UserCall& shorter, const UserArgument& old) {
    return std::ranges::any_of(shorter.arguments, [&](const UserArgument& one) {
        return !one.count && !is_floating(one.type) &&
               !contains(shorter.buffer_named(old.name)->shape, one.bits) &&
               (one.bits == old.shape.front() || one.bits == old.count);
    });
}

} // namespace

const Setting& first_axis_of(const Case& calling, const UserArgument& buffer) {
    const auto position = &buffer - calling.job.call.value().arguments.data();
    return calling.spec->call.value()
        .arguments.at(static_cast<std::size_t>(position))
        .shape.front();
}

std::optional<ShortCase> short_case(const Case& original, std::string_view buffer, u64 rows,
                                    const DeviceFacts& facts) {
    constexpr u64 kMostExcess = 16;
    const UserCall& call = original.job.call.value();
    const UserArgument& old = *call.buffer_named(buffer);
    std::vector<std::string> roots;
    add_roots(first_axis_of(original, old), original, roots);
    std::stable_partition(roots.begin(), roots.end(), [&](const std::string& name) {
        return find_named(original.point, name) != nullptr;
    });
    for (const std::string& name : roots) {
        const i64* const was = std::get_if<i64>(find_named(original.job.params, name));
        // A `where` may ask for rounder sizes.
        for (u64 wanted = rows; was != nullptr && wanted <= kMostExcess * rows; wanted *= 2) {
            const auto value =
                static_cast<i64>((i128{*was} * wanted + old.shape.front() / 2) / old.shape.front());
            try {
                std::optional<Case> made = case_with(original, name, value, facts);
                const u64 got =
                    made ? made->job.call.value().buffer_named(buffer)->shape.front() : 0;
                if (made && got >= std::min(rows, kRowPeriod + 2) && got <= 2 * wanted &&
                    (got >= old.shape.front() || !keeps_old_size(made->job.call.value(), old))) {
                    return ShortCase{std::move(*made),
                                     formatted("{} = {}", name, with_commas(value)), got};
                }
            } catch (const InputError&) {
                // Another value may suit the scenario.
            }
        }
    }
    return std::nullopt;
}

} // namespace culimit
