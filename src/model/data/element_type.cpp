#include "model/data/element_type.h"

namespace culimit {
namespace {

// For a type of 16 bits with that many in its fraction.
u64 nearest_short_real(double value, int fraction_bits) {
    const int least_exponent = 2 - (1 << (14 - fraction_bits));
    const int exponent = std::max(value == 0 ? least_exponent : std::ilogb(value), least_exponent);
    // The leading 1 of the significand, or a carry out of it, adds to the exponent.
    const double bits = std::ldexp(exponent - least_exponent, fraction_bits) +
                        std::nearbyint(std::ldexp(std::abs(value), fraction_bits - exponent));
    const u64 infinity = 0x8000 - (u64{1} << fraction_bits);
    return std::min(static_cast<u64>(bits), infinity) | (std::signbit(value) ? 0x8000 : 0);
}

} // namespace

i128 integer_value(ElementType type, u64 bits) {
    const u64 unused_bits = 64 - 8 * size_of(type);
    return is_unsigned(type) ? i128{bits << unused_bits >> unused_bits}
                             : i128{static_cast<i64>(bits << unused_bits) >> unused_bits};
}

double largest_value(ElementType type) {
    const Encoding encoding = traits_of(type).encoding;
    const u64 magnitude = element_mask(encoding.bytes) >> 1;
    // e4m3 has no infinity, and only one NaN.
    return decode_real(magnitude - 1 -
                           (type == ElementType::e4m3 ? 0 : magnitude >> encoding.exponent_bits),
                       encoding);
}

double smallest_normal(ElementType type) {
    return std::ldexp(1.0, 2 - (1 << (traits_of(type).encoding.exponent_bits - 1)));
}

u64 nearest_real(ElementType type, double value) {
    return size_of(type) == 2 ? nearest_short_real(value, type == ElementType::f16 ? 10 : 7)
                              : encode_real(value, traits_of(type).encoding);
}

double value_of(ElementType type, u64 bits) {
    if (type == ElementType::float2) {
        return float_from(static_cast<u32>(bits));
    }
    if (!is_floating(type)) {
        return static_cast<double>(integer_value(type, bits));
    }
    return decode_real(bits, traits_of(type).encoding);
}

std::string value_text(ElementType type, u64 bits) {
    const auto single = [&](u64 word) { return static_cast<float>(value_of(type, word)); };
    if (type == ElementType::float2) {
        return formatted("({}, {})", single(bits), single(bits >> 32));
    }
    if (!is_floating(type)) {
        return formatted("{}", integer_value(type, bits));
    }
    return type == ElementType::f64 ? formatted("{}", value_of(type, bits))
                                    : formatted("{}", single(bits));
}

} // namespace culimit
