#include "probes/description/leftovers.h"

namespace culimit::routines {
namespace {

enum class Leftovers { any, zeros, nan, small, size, noise };

constexpr auto names_of(Leftovers /*tag*/) {
    return std::to_array<std::string_view>({"any", "zeros", "nan", "small", "size", "noise"});
}

// A stale count or offset does the most harm where it looks like one of this call's.
u64 largest_operand(const Plan& plan) {
    u64 largest = 0;
    for (const Buffer& buffer : plan.operands()) {
        largest = std::max(largest, buffer.operand.value().shape.elements_in_use());
    }
    return largest;
}

} // namespace

Parameter leftovers_parameter() {
    return as_role(
        ParameterRole::check,
        choice_parameter("leftovers", "any",
                         "What the workspace and shared memory hold before the call: "
                         "nan sets every bit, small is 32-bit integers below 256, and with size "
                         "each is the number of elements of the largest operand.",
                         all_names<Leftovers>()));
}

std::optional<Pattern> leftovers_of(const ProbeInput& input, const Plan& plan) {
    // A burn makes library calls too, and has no such parameter.
    switch (input.has("leftovers") ? input.choice<Leftovers>("leftovers") : Leftovers::any) {
    case Leftovers::zeros:
        return Pattern{};
    case Leftovers::nan:
        return complement({});
    case Leftovers::small:
        return Pattern{.salt = input.salt_for("leftovers"), .keep = 0xff000000ff};
    case Leftovers::size:
        return Pattern{.flip = static_cast<u32>(largest_operand(plan)) * u64{0x100000001}};
    case Leftovers::noise:
        return noise(input.salt_for("leftovers"));
    default:
        return std::nullopt;
    }
}

} // namespace culimit::routines
