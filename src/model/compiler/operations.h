// The integer operations that index arithmetic is made of, as CUDA C++ and as exact arithmetic.
#pragma once

#include "support/integers.h"

#include <optional>
#include <string_view>
#include <vector>

namespace culimit {

struct IntegerType {
    std::string_view name;
    int bits;
    bool is_signed;

    // As C++ converts to the type.
    i128 wrap(i128 value) const;
};

struct Operation {
    std::string_view name;
    IntegerType operand;
    IntegerType result;
    // An expression of `a` and `b`.
    std::string_view source;
    // Its value before that is wrapped into the result's type; none where it is undefined.
    std::optional<i128> (*exact)(i128 a, i128 b);
};

const std::vector<Operation>& all_operations();

// Throws ValueError.
const Operation& find_operation(std::string_view name);

} // namespace culimit
