#include "model/compiler/value_type.h"

#include "support/text.h"

#include <bit>
#include <cmath>

namespace culimit::compiler {
namespace {

int exponent_bias(const Type& type) {
    return (1 << (type.bits - type.fraction_bits - 2)) - 1;
}

u64 sign_bit(const Type& type) {
    return static_cast<u64>(type.bits_of(-1) / 2 + 1);
}

// e4m3 has no infinity, and only its last value is a NaN.
u64 first_not_finite(const Type& type) {
    return sign_bit(type) - (&type == &kE4m3 ? 1 : u64{1} << type.fraction_bits);
}

} // namespace

const Type& integer_type(int bits, bool is_signed) {
    for (const Type* const type :
         {&kS8, &kU8, &kS16, &kU16, &kS32, &kU32, &kS64, &kU64, &kS128, &kU128}) {
        if (type->bits == bits && type->is_signed() == is_signed) {
            return *type;
        }
    }
    throw std::logic_error(formatted("no integer has {} bits", bits));
}

double widened(i128 bits, const Type& type) {
    if (type.bits >= 32) {
        return type.bits == 64 ? std::bit_cast<double>(static_cast<u64>(bits))
                               : std::bit_cast<float>(static_cast<u32>(bits));
    }
    const u64 size = static_cast<u64>(bits) & (sign_bit(type) - 1);
    const u64 one = u64{1} << type.fraction_bits;
    const int exponent = static_cast<int>(size / one);
    const double magnitude =
        size < first_not_finite(type)
            ? std::ldexp(static_cast<double>(size % one + (exponent != 0 ? one : 0)),
                         std::max(exponent, 1) - exponent_bias(type) - type.fraction_bits)
        : size % one == 0 ? HUGE_VAL
                          : std::numeric_limits<double>::quiet_NaN();
    return (static_cast<u64>(bits) & sign_bit(type)) != 0 ? -magnitude : magnitude;
}

i128 narrowed(double value, const Type& type) {
    if (type.bits >= 32) {
        return type.bits == 64 ? std::bit_cast<u64>(value)
                               : std::bit_cast<u32>(static_cast<float>(value));
    }
    const u64 sign = std::signbit(value) ? sign_bit(type) : 0;
    if (!std::isfinite(value)) {
        return std::isnan(value) ? sign_bit(type) - 1 : sign | first_not_finite(type);
    }
    // Anything too large rounds as a number does that is just short of the next step.
    const double largest = largest_finite(type);
    const double beyond = largest + std::ldexp(0.75, std::ilogb(largest) - type.fraction_bits);
    value = std::max(-beyond, std::min(value, beyond));
    const int least_exponent = 1 - exponent_bias(type);
    const int exponent = value == 0 ? least_exponent : std::max(std::ilogb(value), least_exponent);
    const double steps = std::nearbyint(std::ldexp(value, type.fraction_bits - exponent));
    return sign | ((static_cast<u64>(exponent - least_exponent) << type.fraction_bits) +
                   static_cast<u64>(std::abs(steps)));
}

double largest_finite(const Type& type) {
    return widened(first_not_finite(type) - 1, type);
}

i128 with_plain_nans(i128 value, const Type& type) {
    if (const Type* const half = type.element) {
        return with_plain_nans(half->wrap(value), *half) |
               with_plain_nans(half->wrap(value >> half->bits), *half) << half->bits;
    }
    return type.is_real() && std::isnan(widened(value, type)) ? sign_bit(type) - 1 : value;
}

std::string literal_text(i128 value, const Type& type) {
    constexpr i128 kLargestDecimal = 100'000;
    value = type.wrap(value);
    return !type.is_real() && value >= -kLargestDecimal && value <= kLargestDecimal
               ? formatted("{}", value)
               : formatted("{:#x}", type.bits_of(value));
}

} // namespace culimit::compiler
