#pragma once

#include "kernels/encoding.cuh"
#include "support/names.h"

namespace culimit {

enum class ElementType {
    uint8,
    int8,
    uint16,
    int16,
    uint32,
    int32,
    uint64,
    int64,
    f16,
    bf16,
    f32,
    f64,
    float2
};

constexpr auto names_of(ElementType /*tag*/) {
    return std::to_array<std::string_view>({"u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64",
                                            "f16", "bf16", "f32", "f64", "float2"});
}

// All but the struct, which is the last.
inline std::vector<std::string_view> plain_type_names() {
    std::vector<std::string_view> names = all_names<ElementType>();
    names.pop_back();
    return names;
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
                                         {2, Encoding::integer, 65535},
                                         {2, Encoding::integer, 32767},
                                         {4, Encoding::integer, (u64{1} << 32) - 1},
                                         {4, Encoding::integer, (u64{1} << 31) - 1},
                                         {8, Encoding::integer, ~u64{0}},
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

constexpr bool is_real(ElementType type) {
    return traits_of(type).encoding != Encoding::integer;
}

// These two are for integer types.
constexpr bool is_unsigned(ElementType type) {
    return traits_of(type).largest_whole >> (8 * size_of(type) - 1) != 0;
}
i128 integer_value(ElementType type, u64 bits);

// The bits of the nearest value of a real type; infinity where it is too large.
u64 nearest_real(ElementType type, double value);

// The value of an element with these bits; of a float2, its first.
double value_of(ElementType type, u64 bits);
std::string value_text(ElementType type, u64 bits);

// As CUDA C++ has it, such as "__half".
std::string_view type_in_source(ElementType type);

} // namespace culimit
