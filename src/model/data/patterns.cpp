#include "model/data/patterns.h"

namespace culimit {
namespace {

// Floats lie in [1, 2) with an even mantissa, so a sum lies in [2, 4) and its mantissa is exactly
// half the sum of theirs. Integers leave room for the carry.
struct AddendBits {
    u64 keep;
    u64 exponent = 0;
    u64 sum_exponent = 0;
    u64 sum_shift = 0;
};

AddendBits addend_bits(ElementType type) {
    switch (type) {
    case ElementType::uint8:
        return {0x7f7f7f7f7f7f7f7f};
    case ElementType::int32:
        return {0x3fffffff3fffffff};
    case ElementType::f64:
        return {0x000ffffffffffffe, 0x3ff0000000000000, 0x4000000000000000, 1};
    case ElementType::f32:
    case ElementType::float2:
        return {0x007ffffe007ffffe, 0x3f8000003f800000, 0x4000000040000000, 1};
    default:
        throw std::logic_error(formatted("there are no addends of {}", name_of(type)));
    }
}

} // namespace

u64 derive_salt(u64 salt, std::string_view use) {
    for (const char letter : use) {
        salt = scramble(salt + static_cast<u8>(letter) + 1);
    }
    return scramble(salt);
}

Pattern noise(u64 salt) {
    return {.salt = salt, .keep = ~u64{0}};
}

Pattern addends(ElementType type, u64 salt) {
    const AddendBits bits = addend_bits(type);
    return {.salt = salt, .keep = bits.keep, .flip = bits.exponent};
}

Pattern sum_of(ElementType type, const Pattern& left, const Pattern& right) {
    const AddendBits bits = addend_bits(type);
    return {left.salt, left.keep, right.salt, right.keep, bits.sum_shift, bits.sum_exponent};
}

Pattern canaries(ElementType type, u64 salt) {
    const u64 mask = element_mask(size_of(type));
    const u64 sign = mask - (mask >> 1);
    const u64 fixed = is_floating(type) ? nearest_real(type, -2) : sign | 1;
    const u64 varying = is_floating(type) ? nearest_real(type, -4) - fixed - 1 : mask - fixed;
    const u64 in_each_element = ~u64{0} / mask;
    return {.salt = salt, .keep = varying * in_each_element, .flip = fixed * in_each_element};
}

Pattern complement(Pattern pattern) {
    pattern.flip = ~pattern.flip;
    return pattern;
}

} // namespace culimit
