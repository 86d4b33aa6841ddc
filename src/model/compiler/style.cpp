#include "model/compiler/style.h"

namespace culimit::compiler {
namespace {

// Ordinary code is made of these, so they are taken more often, and some programs have no others.
constexpr auto kCommonFamilies = std::to_array<std::string_view>(
    {"neg", "add", "sub", "abs", "min", "mul", "logic", "shift", "compare", "select", "extend"});

u64 tickets_of(std::string_view family, bool is_plain) {
    constexpr std::array kNeverDrawn{"input", "parameter", "output", "thread", "control", "hide"};
    // Only a program with real types has any of theirs, and a division takes long to compile.
    return contains(kCommonFamilies, family)           ? 4
           : is_plain || contains(kNeverDrawn, family) ? 0
           : family == "real_div"                      ? 4
           : family.starts_with("real")                ? 8
                                                       : 2;
}

} // namespace

Style::Style(const Families& all, Dice& dice) {
    for (const auto& [bits, percent] :
         {std::pair(8, 15U), {16, 45}, {32, 80}, {64, 35}, {128, 6}}) {
        widths_.insert(widths_.end(), dice.chance(percent) ? 1 : 0, bits);
    }
    widths_.resize(std::max<std::size_t>(widths_.size(), 1), 32);
    const bool is_plain = dice.chance(22);
    if (!is_plain && dice.chance(28)) {
        reals_ = dice.one_of(
            std::array<std::vector<const Type*>, 6>{{{&kF32},
                                                     {&kF32},
                                                     {&kF64},
                                                     {&kF32, &kF64},
                                                     {&kF32, &kF16, &kF16x2, &kE4m3x2, &kE5m2x2},
                                                     {&kF32, &kBf16, &kBf16x2}}});
    }
    std::vector<std::string_view> tickets;
    for (const auto& [family, operations] : all) {
        Operations& fitting = entry_named(fitting_, family);
        std::ranges::copy_if(operations, std::back_inserter(fitting),
                             [&](const Operation* one) { return fits(*one); });
        tickets.insert(tickets.end(), fitting.empty() ? 0 : tickets_of(family, is_plain), family);
    }
    for (u64 left = 1 + dice.below(dice.chance(50) ? 4 : 12); left != 0 && !tickets.empty();
         --left) {
        chosen.push_back(dice.one_of(tickets));
    }
    for (const auto& [family, percent] :
         {std::pair("convert", 70U), {"compare", 25}, {"select", 35}}) {
        chosen.insert(chosen.end(), !of(family).empty() && dice.chance(percent) ? 1 : 0, family);
    }
    literals = dice.one_of(std::array<u64, 4>{8, 20, 30, 45});
    blocks = dice.one_of(std::array<u64, 5>{0, 0, 0, 15, 40});
    tests = dice.one_of(std::array<u64, 3>{5, 15, 35});
    zeros = dice.one_of(std::array<u64, 3>{0, 10, 55});
    uniform = dice.one_of(std::array<u64, 5>{0, 0, 15, 50, 100});
}

// A count or an index has 32 bits whatever the other values have.
bool Style::fits(const Operation& operation) const {
    const auto is_taken = [&](const Type* type) {
        return type->is_real() ? contains(reals_, type)
                               : !type->is_integer() || contains(widths_, type->bits);
    };
    return is_taken(operation.result) &&
           (operation.space != Space::none || is_taken(operation.type)) &&
           std::ranges::all_of(operation.operands,
                               [&](const Type* one) { return one == &kU32 || is_taken(one); });
}

} // namespace culimit::compiler
