// The types of elements, and their values.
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
    float2,
    e4m3,
    e5m2,
    c32,
    c64,
    c16,
    cbf16
};

struct ElementTraits {
    std::string_view name;
    // As CUDA C++ has it.
    std::string_view in_source;
    // Of the whole element, or of each part of a complex one.
    Encoding encoding;
    // It holds every whole number up to this.
    u64 largest_whole;
    // Of the toolkit, where the type needs one.
    std::string_view header;
    bool is_complex = false;
};

inline constexpr auto kElementTraits = std::to_array<ElementTraits>({
    {"u8", "unsigned char", {1, 0}, 255},
    {"i8", "signed char", {1, 0}, 127},
    {"u16", "unsigned short", {2, 0}, 65535},
    {"i16", "short", {2, 0}, 32767},
    {"u32", "unsigned", {4, 0}, (u64{1} << 32) - 1},
    {"i32", "int", {4, 0}, (u64{1} << 31) - 1},
    {"u64", "unsigned long", {8, 0}, ~u64{0}},
    {"i64", "long", {8, 0}, kLargestSize},
    {"f16", "__half", {2, 5}, u64{1} << 11, "cuda_fp16.h"},
    {"bf16", "__nv_bfloat16", {2, 8}, u64{1} << 8, "cuda_bf16.h"},
    {"f32", "float", {4, 8}, u64{1} << 24},
    {"f64", "double", {8, 11}, u64{1} << 53},
    {"float2", "float2", {8, 0}, 0},
    {"e4m3", "__nv_fp8_e4m3", {1, 4}, 16, "cuda_fp8.h"},
    {"e5m2", "__nv_fp8_e5m2", {1, 5}, 8, "cuda_fp8.h"},
    {"c32", "cuComplex", {4, 8}, u64{1} << 24, "cuComplex.h", true},
    {"c64", "cuDoubleComplex", {8, 11}, u64{1} << 53, "cuComplex.h", true},
    {"c16", "__half2", {2, 5}, u64{1} << 11, "cuda_fp16.h", true},
    {"cbf16", "__nv_bfloat162", {2, 8}, u64{1} << 8, "cuda_bf16.h", true},
});

constexpr auto names_of(ElementType /*tag*/) {
    std::array<std::string_view, kElementTraits.size()> names;
    std::transform(kElementTraits.begin(), kElementTraits.end(), names.begin(),
                   [](const ElementTraits& traits) { return traits.name; });
    return names;
}

inline std::vector<std::string_view> type_names_up_to(ElementType last) {
    std::vector<std::string_view> names = all_names<ElementType>();
    names.resize(static_cast<std::size_t>(last) + 1);
    return names;
}

// Those that the arguments of a user's kernel can have.
inline std::vector<std::string_view> plain_type_names() {
    std::vector<std::string_view> names = type_names_up_to(ElementType::e5m2);
    std::erase(names, name_of(ElementType::float2));
    return names;
}

constexpr const ElementTraits& traits_of(ElementType type) {
    return kElementTraits.at(static_cast<std::size_t>(type));
}

constexpr u64 size_of(ElementType type) {
    return u64{traits_of(type).encoding.bytes} * (traits_of(type).is_complex ? 2 : 1);
}

constexpr bool is_floating(ElementType type) {
    return traits_of(type).encoding.exponent_bits != 0;
}

constexpr bool is_fp8(ElementType type) {
    return is_floating(type) && size_of(type) == 1;
}

inline constexpr auto kComplexTypes =
    std::to_array<std::pair<ElementType, ElementType>>({{ElementType::c32, ElementType::f32},
                                                        {ElementType::c64, ElementType::f64},
                                                        {ElementType::c16, ElementType::f16},
                                                        {ElementType::cbf16, ElementType::bf16}});

// A buffer holds a complex operand as its parts, and each part is checked as one element.
constexpr ElementType part_of(ElementType type) {
    for (const auto& [whole, part] : kComplexTypes) {
        type = type == whole ? part : type;
    }
    return type;
}

constexpr ElementType complex_of(ElementType type) {
    for (const auto& [whole, part] : kComplexTypes) {
        type = type == part ? whole : type;
    }
    return type;
}

// Half the distance from 1 to the next number of a floating type.
constexpr double roundoff_of(ElementType type) {
    return 1 / static_cast<double>(traits_of(type).largest_whole);
}

// Of a floating type: its largest finite value, and its smallest that is normal.
double largest_value(ElementType type);
double smallest_normal(ElementType type);

// These two are for integer types.
constexpr bool is_unsigned(ElementType type) {
    return traits_of(type).largest_whole >> (8 * size_of(type) - 1) != 0;
}
i128 integer_value(ElementType type, u64 bits);

// For a floating type: the bits of the nearest value. One that is too large gives infinity, or in
// FP8 the largest.
u64 nearest_real(ElementType type, double value);

// The value of a buffer's element with these bits; of a float2, its first.
double value_of(ElementType type, u64 bits);
std::string value_text(ElementType type, u64 bits);

inline std::string_view type_in_source(ElementType type) {
    return traits_of(type).in_source;
}

} // namespace culimit
