// What the fill and expect formulas of a scenario are evaluated with.
#pragma once

#include "fp8.cuh"
#include "pattern.cuh"
#include "tolerance.cuh"

namespace culimit {

using i8 = signed char;
using i16 = short;
using f32 = float;
using f64 = double;

// Signed and never negative, so that hash(i) % 7 - 3 is what it seems.
struct Hash {
    u64 salt;
    CULIMIT_FUNCTION i64 operator()(i64 index) const {
        return static_cast<i64>(scramble(static_cast<u64>(index) + salt) & (~u64{0} >> 1));
    }
};

// CUDA's own are ambiguous for min(i, 5).
struct FormulaFunctions {
    template <class A, class B> static CULIMIT_FUNCTION auto min(A a, B b) { return b < a ? b : a; }
    template <class A, class B> static CULIMIT_FUNCTION auto max(A a, B b) { return a < b ? b : a; }
};

template <class To, class From> CULIMIT_FUNCTION To same_bits(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

// An element type has a Value that formulas compute with, and the Bits that hold it in memory.
template <class T, class B> struct Integer {
    using Value = T;
    using Bits = B;
    static CULIMIT_FUNCTION Bits encode(Value value) { return static_cast<Bits>(value); }
    static CULIMIT_FUNCTION Value decode(Bits bits) { return static_cast<Value>(bits); }
    // As far from the value as an element can be.
    static CULIMIT_FUNCTION Bits far_from(Value value) {
        return static_cast<Bits>(encode(value) ^ (u64{1} << (8 * sizeof(Bits) - 1)));
    }
    static CULIMIT_FUNCTION bool near(const Tolerance& tolerance, Value expected, Bits actual) {
        return actual != far_from(expected) && is_near_integer(tolerance, expected, decode(actual));
    }
};

template <class Format> struct Real : Format {
    using typename Format::Bits;
    using typename Format::Value;
    // NaN, which no tolerance reaches.
    static CULIMIT_FUNCTION Bits far_from(Value value) {
        return static_cast<Bits>(value != value ? 0 : ~u64{0});
    }
    static CULIMIT_FUNCTION bool near(const Tolerance& tolerance, Value expected, Bits actual) {
        return is_near(tolerance, expected, Format::decode(actual));
    }
};

template <class T, class B> struct Native {
    using Value = T;
    using Bits = B;
    static CULIMIT_FUNCTION Bits encode(Value value) { return same_bits<Bits>(value); }
    static CULIMIT_FUNCTION Value decode(Bits bits) { return same_bits<Value>(bits); }
};

struct Half {
    using Value = float;
    using Bits = u16;
#ifdef __CUDACC__
    static CULIMIT_FUNCTION Bits encode(Value value) {
        Bits bits;
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
        return bits;
    }
    static CULIMIT_FUNCTION Value decode(Bits bits) {
        Value value;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
        return value;
    }
#else
#ifdef __aarch64__
    // On Arm, C++ has _Float16 only from GCC 13 on.
    using HostHalf = __fp16;
#else
    using HostHalf = _Float16;
#endif
    static Bits encode(Value value) {
        return same_bits<Bits>(static_cast<HostHalf>(value));
    }
    static Value decode(Bits bits) {
        return same_bits<HostHalf>(bits);
    }
#endif
};

struct Bfloat {
    using Value = float;
    using Bits = u16;
    // To the nearest, and to the even one of two.
    static CULIMIT_FUNCTION Bits encode(Value value) {
        const u32 bits = same_bits<u32>(value);
        return static_cast<Bits>(value != value ? 0x7fff
                                                : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
    }
    static CULIMIT_FUNCTION Value decode(Bits bits) { return same_bits<float>(u32{bits} << 16); }
};

template <u32 kExponentBits> struct Fp8 {
    using Value = float;
    using Bits = u8;
    static CULIMIT_FUNCTION Bits encode(Value value) { return encode_fp8(value, kExponentBits); }
    static CULIMIT_FUNCTION Value decode(Bits bits) { return decode_fp8(bits, kExponentBits); }
};

// The result of a formula as an element holds it.
template <class Type, class Result> CULIMIT_FUNCTION typename Type::Value stored(Result result) {
    return Type::decode(Type::encode(static_cast<typename Type::Value>(result)));
}

// A buffer's rule says what it holds before the launch and what is right after it. Fill and Expect
// point to members of the Formulas.
template <class Type, class Formulas, auto Fill> struct InputRule {
    using Bits = typename Type::Bits;
    static CULIMIT_FUNCTION Bits before(const Formulas& formulas, i64 index) {
        return Type::encode((formulas.*Fill)(index));
    }
    static CULIMIT_FUNCTION Bits expected(const Formulas& formulas, i64 index) {
        return before(formulas, index);
    }
    static CULIMIT_FUNCTION bool is_right(const Formulas& formulas, const Tolerance& /*none*/,
                                          i64 index, Bits actual) {
        return actual == before(formulas, index);
    }
    static CULIMIT_FUNCTION bool is_excused(const Formulas& /*formulas*/, const Tolerance& /*none*/,
                                            i64 /*index*/, Bits /*actual*/) {
        return false;
    }
};

template <class Type, class Formulas, auto Expect, bool Tolerant> struct OutputRule {
    using Bits = typename Type::Bits;
    static CULIMIT_FUNCTION Bits before(const Formulas& formulas, i64 index) {
        return Tolerant ? Type::far_from((formulas.*Expect)(index))
                        : static_cast<Bits>(~expected(formulas, index));
    }
    static CULIMIT_FUNCTION Bits expected(const Formulas& formulas, i64 index) {
        return Type::encode((formulas.*Expect)(index));
    }
    static CULIMIT_FUNCTION bool is_right(const Formulas& formulas, const Tolerance& tolerance,
                                          i64 index, Bits actual) {
        return Tolerant ? Type::near(tolerance, (formulas.*Expect)(index), actual)
                        : (formulas.*Expect)(index) == Type::decode(actual);
    }
    // An output that has no tolerance is given one to see how wrong it is. That stays out of
    // is_right, which must be fast.
    static CULIMIT_FUNCTION bool is_excused(const Formulas& formulas, const Tolerance& tolerance,
                                            i64 index, Bits actual) {
        return !Tolerant && tolerance.relative != 0 &&
               Type::near(tolerance, (formulas.*Expect)(index), actual);
    }
};

template <class Input, class Output> struct InPlaceRule : Output {
    template <class Formulas>
    static CULIMIT_FUNCTION typename Input::Bits before(const Formulas& formulas, i64 index) {
        return Input::before(formulas, index);
    }
};

} // namespace culimit
