// The operations of the probe `compiler`: rows of the table, under the names that its cases use.
#pragma once

#include "model/compiler/operation.h"

#include <optional>

namespace culimit {

struct PairOperation {
    std::string_view name;
    const compiler::Operation& row;
    const compiler::Type& operand;
    const compiler::Type& result;

    // An expression of `a` and `b`, which have the type `operand`.
    std::string source() const;
    // Its value before that is wrapped into the result's type; none where it is undefined.
    std::optional<i128> exact(i128 a, i128 b) const;
};

const std::vector<PairOperation>& pair_operations();

// Throws ValueError.
const PairOperation& find_pair_operation(std::string_view name);

} // namespace culimit
