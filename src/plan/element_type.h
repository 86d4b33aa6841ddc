#pragma once

#include "support/names.h"

namespace culimit {

enum class ElementType { uint8, int32, f32, f64, float2 };

constexpr auto names_of(ElementType /*tag*/) {
    return std::to_array<std::string_view>({"u8", "i32", "f32", "f64", "float2"});
}

constexpr u64 size_of(ElementType type) {
    return std::to_array<u64>({1, 4, 4, 8, 8}).at(static_cast<std::size_t>(type));
}

// The value that an element with these bits has.
std::string value_text(ElementType type, u64 bits);

} // namespace culimit
