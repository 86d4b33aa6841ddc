#pragma once

#include "kernels/encoding.cuh"
#include "support/names.h"

namespace culimit {

enum class ElementType { uint8, int8, int32, int64, f16, bf16, f32, f64, float2 };

constexpr auto names_of(ElementType /*tag*/) {
    return std::to_array<std::string_view>(
        {"u8", "i8", "i32", "i64", "f16", "bf16", "f32", "f64", "float2"});
}

struct ElementTraits {
    u64 size;
    Encoding encoding;
    // It holds every whole number up to this.
    u64 largest_whole;
};

constexpr ElementTraits traits_of(ElementType type) {
    return std::to_array<ElementTraits>({{1, Encoding::integer, 255},
                                         {1, Encoding::integer, 127},
                                         {4, Encoding::integer, (u64{1} << 31) - 1},
                                         {8, Encoding::integer, kLargestSize},
                                         {2, Encoding::half, u64{1} << 11},
                                         {2, Encoding::bfloat, u64{1} << 8},
                                         {4, Encoding::single, u64{1} << 24},
                                         {8, Encoding::twice, u64{1} << 53},
                                         {8, Encoding::integer, 0}})
        .at(static_cast<std::size_t>(type));
}

constexpr u64 size_of(ElementType type) {
    return traits_of(type).size;
}

// The value of an element with these bits; of a float2, its first.
double value_of(ElementType type, u64 bits);
std::string value_text(ElementType type, u64 bits);

// As CUDA C++ has it, such as "__half".
std::string_view type_in_source(ElementType type);

} // namespace culimit
