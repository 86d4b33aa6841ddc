// The types of a program's values. A value is held as an i128: an integer as itself, and a
// floating-point number as its bits.
#pragma once

#include "support/integers.h"

#include <array>
#include <string>

namespace culimit::compiler {

enum class Kind { none, predicate, unsigned_integer, signed_integer, real };

struct Type {
    std::string_view name;
    // In C++. A type that it lacks is an unsigned integer there.
    std::string_view cpp;
    int bits;
    Kind kind;
    // Those that a real number stores.
    int fraction_bits = 0;
    // Of a pair of real numbers.
    const Type* element = nullptr;

    bool is_signed() const { return kind == Kind::signed_integer; }
    bool is_integer() const { return is_signed() || kind == Kind::unsigned_integer; }
    bool is_real() const { return kind == Kind::real; }
    // Integers of one width can stand for each other, as in PTX.
    bool accepts(const Type& other) const {
        return this == &other || (is_integer() && other.is_integer() && bits == other.bits);
    }

    // As C++ converts to an integer type.
    i128 wrap(i128 value) const {
        if (bits > 64) {
            return value;
        }
        const int spare = 64 - bits;
        const u64 top = static_cast<u64>(value) << spare;
        return is_signed() ? i128{static_cast<i64>(top) >> spare} : i128{top >> spare};
    }
    u128 bits_of(i128 value) const { return static_cast<u128>(value) & ~u128{0} >> (128 - bits); }
    // These three are for integers of up to 64 bits.
    i128 least() const { return is_signed() ? -(i128{1} << (bits - 1)) : 0; }
    i128 most() const { return (i128{1} << (bits - (is_signed() ? 1 : 0))) - 1; }
    i128 saturate(i128 value) const { return std::max(least(), std::min(value, most())); }
};

inline constexpr Type kNone{"", "void", 1, Kind::none};
inline constexpr Type kPred{"pred", "bool", 1, Kind::predicate};
inline constexpr Type kS8{"s8", "signed char", 8, Kind::signed_integer};
inline constexpr Type kU8{"u8", "unsigned char", 8, Kind::unsigned_integer};
inline constexpr Type kS16{"s16", "short", 16, Kind::signed_integer};
inline constexpr Type kU16{"u16", "unsigned short", 16, Kind::unsigned_integer};
inline constexpr Type kS32{"s32", "int", 32, Kind::signed_integer};
inline constexpr Type kU32{"u32", "unsigned", 32, Kind::unsigned_integer};
inline constexpr Type kS64{"s64", "long long", 64, Kind::signed_integer};
inline constexpr Type kU64{"u64", "unsigned long long", 64, Kind::unsigned_integer};
inline constexpr Type kS128{"s128", "__int128", 128, Kind::signed_integer};
inline constexpr Type kU128{"u128", "unsigned __int128", 128, Kind::unsigned_integer};
inline constexpr Type kF32{"f32", "float", 32, Kind::real, 23};
inline constexpr Type kF64{"f64", "double", 64, Kind::real, 52};
inline constexpr Type kF16{"f16", kU16.cpp, 16, Kind::real, 10};
inline constexpr Type kBf16{"bf16", kU16.cpp, 16, Kind::real, 7};
inline constexpr Type kE4m3{"e4m3", kU8.cpp, 8, Kind::real, 3};
inline constexpr Type kE5m2{"e5m2", kU8.cpp, 8, Kind::real, 2};
inline constexpr Type kF16x2{"f16x2", kU32.cpp, 32, Kind::real, 0, &kF16};
inline constexpr Type kBf16x2{"bf16x2", kU32.cpp, 32, Kind::real, 0, &kBf16};
inline constexpr Type kE4m3x2{"e4m3x2", kU16.cpp, 16, Kind::real, 0, &kE4m3};
inline constexpr Type kE5m2x2{"e5m2x2", kU16.cpp, 16, Kind::real, 0, &kE5m2};

// Throws std::logic_error where there is none.
const Type& integer_type(int bits, bool is_signed);

// Both are for a real type that is no pair. `narrowed` rounds in the thread's present mode.
double widened(i128 bits, const Type& type);
i128 narrowed(double value, const Type& type);
double largest_finite(const Type& type);

// The bits of a NaN are not fixed, so each becomes one and the same.
i128 with_plain_nans(i128 value, const Type& type);

// As a program's text has it: a small integer in decimal, and any other value by its bits.
std::string literal_text(i128 value, const Type& type);

} // namespace culimit::compiler
