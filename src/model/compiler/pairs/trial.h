// A trial of the compiler: expressions second(first(x, y), z), each evaluated by every thread.
#pragma once

#include "support/names.h"

namespace culimit {

enum class Operands { runtime, constant, masked, folded };

constexpr auto names_of(Operands /*tag*/) {
    return std::to_array<std::string_view>({"runtime", "constant", "masked", "folded"});
}

struct Trial {
    std::string first;
    // Or "all".
    std::string second;
    Operands operands;
    u64 salt;

    u64 threads() const;
    u64 expressions() const;
    // A result for each expression and thread, with the thread varying fastest.
    u64 slots() const { return threads() * expressions(); }
};

} // namespace culimit
