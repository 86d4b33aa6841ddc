// What a reproducer fills an operand with, and what it then expects there.
#pragma once

#include "output/repro/routine/draft.h"

namespace culimit {

// What an operand holds at its own cell, in the statements of a FOR_EACH.
struct ValueText {
    std::string value;
    // These come first.
    std::vector<std::string> statements;
    // Where it is not exact.
    std::string tolerance;
    // Where only some elements have a value.
    std::string condition;
    // What must have that value, where that is not the element itself.
    std::string found;
    // Where some elements must be NaN instead.
    std::string nan_condition;
};

// None where it starts as poison.
std::optional<ValueText> value_before(const Fill& fill, Draft& draft);
ValueText value_after(const Verify& verify, Draft& draft);

} // namespace culimit
