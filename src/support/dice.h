// Seeded choices that are the same on every machine.
#pragma once

#include "support/integers.h"

#include <random>

namespace culimit {

// The standard's distributions differ between its libraries, and its engines do not.
class Dice {
public:
    explicit Dice(u64 seed) : engine_(seed) {}

    u64 below(u64 end) { return engine_() % end; }
    bool chance(u64 percent) { return below(100) < percent; }
    const auto& one_of(const auto& items) { return items[below(items.size())]; }

private:
    std::mt19937_64 engine_;
};

} // namespace culimit
