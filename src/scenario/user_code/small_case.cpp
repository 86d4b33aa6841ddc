#include "scenario/user_code/small_case.h"

#include <span>

namespace culimit {
namespace {

bool starts_the_same_data(const UserCall& small, const UserCall& large) {
    const auto is_start_of = [](const UserArgument& part, const UserArgument& whole) {
        return !whole.count || (part.shape.front() <= whole.shape.front() &&
                                std::ranges::equal(std::span(part.shape).subspan(1),
                                                   std::span(whole.shape).subspan(1)) &&
                                part.least == whole.least && part.most == whole.most);
    };
    return small.values == large.values &&
           std::ranges::equal(small.arguments, large.arguments, is_start_of);
}

// For sizes that are written out: each number that equals the old size takes the new one.
std::optional<ShortCase> with_numbers_replaced(const Case& large, const UserArgument& output,
                                               u64 rows) {
    const u64 old_rows = output.shape.front();
    ShortCase small{large, counted(rows, "row"), rows};
    UserCall& call = small.made.job.call.value();
    bool learns_of_it = call.kind == CodeKind::python;
    for (UserArgument& argument : call.arguments) {
        if (argument.count && contains(std::span(argument.shape).subspan(1), old_rows)) {
            return std::nullopt;
        }
        if (argument.count && argument.shape.front() == old_rows) {
            argument.count = argument.row_length() * rows;
            argument.shape.front() = rows;
        } else if (!argument.count && !is_floating(argument.type) &&
                   (argument.bits == old_rows || argument.bits == output.count)) {
            argument.bits = argument.bits / old_rows * rows;
            learns_of_it = true;
        }
    }
    return learns_of_it ? std::optional(std::move(small)) : std::nullopt;
}

bool has_written_size(const Case& large, const UserArgument& output) {
    return std::ranges::none_of(names_in(first_axis_of(large, output).expression()), is_name);
}

} // namespace

const UserArgument* output_to_hold(const UserCall& call) {
    const UserArgument* longest = nullptr;
    for (const UserArgument& one : call.arguments) {
        if (one.is_held_against_small_run() &&
            one.shape.front() > (longest != nullptr ? longest->shape.front() : kRowPeriod + 1)) {
            longest = &one;
        }
    }
    return longest;
}

std::optional<ShortCase> small_case(const Case& large, u64 rows, const DeviceFacts& facts) {
    const UserCall& call = large.job.call.value();
    const UserArgument* const output = output_to_hold(call);
    if (output == nullptr || rows >= output->shape.front()) {
        return std::nullopt;
    }
    std::optional<ShortCase> small = has_written_size(large, *output)
                                         ? with_numbers_replaced(large, *output, rows)
                                         : short_case(large, output->name, rows, facts);
    return small && small->rows < output->shape.front() &&
                   starts_the_same_data(small->made.job.call.value(), call)
               ? small
               : std::nullopt;
}

} // namespace culimit
