#include "model/compiler/inputs.h"

#include "kernels/scramble.cuh"

#include <cmath>
#include <map>

namespace culimit::compiler {
namespace {

// Several small choices from one seed.
class Choices {
public:
    explicit Choices(u64 seed) : state_(scramble(seed + 1)) {}

    u64 next() { return state_ = scramble(state_ + 1); }
    u64 below(u64 end) { return (next() >> 32) * end >> 32; }
    const auto& one_of(const auto& items) { return items[below(items.size())]; }

private:
    u64 state_;
};

i128 boundary_integer(int bits, Choices& choices) {
    constexpr std::array kEdges{7, 8, 15, 16, 23, 24, 31, 32, 63, 64};
    const auto beside_power = [&](u64 power) {
        const i128 near = (i128{1} << power % 127) + choices.one_of(std::array{0, 0, -1, -1, 1});
        return choices.below(3) == 0 ? -near : near;
    };
    const auto width = static_cast<u64>(bits);
    const u64 kind = choices.below(100);
    if (kind < 36) {
        return kind < 22 ? choices.one_of(std::array{0, 0, 1, 1, -1, -1, 2, -2, 3})
                         : static_cast<i128>(choices.below(width + 8)) - 4;
    }
    if (kind < 68) {
        return beside_power(kind < 48   ? width - 1
                            : kind < 61 ? static_cast<u64>(choices.one_of(kEdges)) % width
                                        : choices.below(width));
    }
    if (kind < 76 && bits > 8) {
        const Type& half = integer_type(bits / 2, false);
        const u128 low = half.bits_of(boundary_integer(half.bits, choices));
        return static_cast<i128>(half.bits_of(boundary_integer(half.bits, choices)) << half.bits |
                                 low);
    }
    return static_cast<i64>(choices.next()) >> (kind < 88 ? 63 - choices.below(width) % 64 : 0);
}

i128 boundary_real(const Type& type, Choices& choices) {
    constexpr std::array kUsual{0.0,   0.0,     1.0,    1.0,    0.5,    1.5,    2.0,    2.5,
                                255.5, 65504.0, 0x1p15, 0x1p24, 0x1p31, 0x1p32, 0x1p63, 0x1p-126};
    const i128 sign = choices.below(3) == 0 ? i128{1} << (type.bits - 1) : 0;
    const i128 largest = narrowed(largest_finite(type), type);
    const i128 least_normal = i128{1} << type.fraction_bits;
    const u64 kind = choices.below(100);
    const i128 size =
        kind < 40   ? narrowed(choices.one_of(kUsual), type)
        : kind < 48 ? narrowed(choices.one_of(kUsual), type) + choices.one_of(std::array{-1, 1})
        : kind < 66 ? choices.one_of(std::array<i128, 7>{1, least_normal - 1, least_normal, largest,
                                                         largest + 1, largest + 1, -1})
        : kind < 90 ? narrowed(std::ldexp(static_cast<double>(choices.next()),
                                          -70 + static_cast<int>(choices.below(20))),
                               type)
                    : choices.next();
    return with_plain_nans(type.wrap(size << 1) >> 1 | sign, type);
}

} // namespace

i128 boundary_value(const Type& type, u64 random) {
    Choices choices(random);
    if (const Type* const half = type.element) {
        const i128 low = boundary_real(*half, choices);
        return boundary_real(*half, choices) << half->bits | low;
    }
    return type.is_real()      ? boundary_real(type, choices)
           : type.is_integer() ? type.wrap(boundary_integer(type.bits, choices))
                               : choices.below(2);
}

Column given_values(const Statement& statement, u64 position, u64 launch) {
    const Type& type = *statement.operation->result;
    const bool is_parameter = statement.form() == Form::parameter;
    // In the last launch a whole warp agrees, which its votes need.
    const u64 alike = is_parameter ? kThreads : launch == kLaunches - 1 ? 32 : 1;
    const auto column_of = [&](const auto& value_for) {
        Column column;
        for (u64 thread = 0; thread < kThreads; thread += alike) {
            const u64 row = launch * kThreads + thread;
            Choices choices((2 * position + (is_parameter ? 1 : 0)) * kInputs + row);
            std::fill_n(&column.at(thread), alike, value_for(choices, row));
        }
        return column;
    };
    if (!statement.operands.empty() && launch < 2) {
        return column_of([&](Choices& choices, u64 /*row*/) {
            return launch == 0 || choices.below(2) == 0 ? statement.operands[0].literal
                   : type.is_real()                     ? 0
                                    : type.wrap(choices.one_of(std::array{0, 0, 1, 1, -1, 2, 5}));
        });
    }
    // Drawing them takes longer than all that a program does with them.
    thread_local std::map<std::tuple<const Operation*, u64, u64>, Column> drawn;
    const auto [kept, is_new] = drawn.try_emplace({statement.operation, position, launch});
    if (is_new) {
        // Now and then the inputs of a thread are alike.
        kept->second = column_of([&](Choices& choices, u64 row) {
            return boundary_value(type, choices.below(6) == 0 ? ~row : choices.next());
        });
    }
    return kept->second;
}

} // namespace culimit::compiler
