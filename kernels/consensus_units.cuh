// One step of each unit that a CPU has too, on values whose every bit is random.
#pragma once

#include "arithmetic.cuh"
#include "consensus.cuh"

namespace culimit {

// A thread's source of operands, and the signature of its results.
struct Witness {
    u32 state;
    u32 increment;
    Signature signature;

    CULIMIT_FUNCTION u32 word() {
        state = state * 747796405U + increment;
        return state ^ state >> 15;
    }
    CULIMIT_FUNCTION u64 wide_word() {
        const u64 high = word();
        return high << 32 | word();
    }
    // Within 2^16 of each other, so that the bits of two overlap in a sum.
    CULIMIT_FUNCTION float single() { return float_from((word() & 0x87ffffffU) | 0x38000000U); }
    CULIMIT_FUNCTION double wide() {
        return double_from((wide_word() & 0x81ffffffffffffffUL) | 0x3e00000000000000UL);
    }

    CULIMIT_FUNCTION void note(u32 result) {
        signature.parity ^= result;
        signature.hash = (signature.hash << 1 | signature.hash >> 31) + result;
        ++signature.count;
    }
    CULIMIT_FUNCTION void note(u64 result) {
        signature.parity ^= result >> 32 << 32;
        signature.hash ^= static_cast<u32>(result >> 32);
        note(static_cast<u32>(result));
    }
    CULIMIT_FUNCTION void note(float result) { note(bits_of(result)); }
    CULIMIT_FUNCTION void note(double result) { note(bits_of(result)); }
};

// The last operand has any exponent, so that some results overflow or are subnormal.
template <class Real> CULIMIT_FUNCTION void step_reals(Witness& own, const Real (&x)[5]) {
    CULIMIT_UNROLL
    for (int at = 0; at < 5; ++at) {
        const Real a = x[at];
        const Real b = x[(at + 1) % 5];
        const Real c = x[(at + 2) % 5];
        const Real d = x[(at + 3) % 5];
        own.note(a * b + c);
        own.note(a * c - d);
        own.note(a * a);
        own.note(a + b);
    }
}

CULIMIT_FUNCTION void step_f32(Witness& own) {
    step_reals<float>(
        own, {own.single(), own.single(), own.single(), own.single(), float_from(own.word())});
}

CULIMIT_FUNCTION void step_f64(Witness& own) {
    step_reals<double>(
        own, {own.wide(), own.wide(), own.wide(), own.wide(), double_from(own.wide_word())});
}

CULIMIT_FUNCTION void step_integer(Witness& own) {
    const u32 x[3] = {own.word(), own.word(), own.word()};
    CULIMIT_UNROLL
    for (int at = 0; at < 3; ++at) {
        const u32 a = x[at];
        const u32 b = x[(at + 1) % 3];
        const u32 c = x[(at + 2) % 3];
        own.note(a * a + b);
        own.note(u64{a} * b + c);
        own.note(static_cast<u64>(i64{static_cast<i32>(a)} * static_cast<i32>(c)));
        own.note(a >> (b & 31) | a << (~b & 31));
        own.note(a < b ? a - c : b + c);
        own.note((a & b) ^ ~c);
    }
}

CULIMIT_FUNCTION void step_conversions(Witness& own) {
    const u32 word = own.word();
    const u64 wide_word = own.wide_word();
    const float single = own.single();
    const double wide = own.wide();
    own.note(static_cast<float>(static_cast<i32>(word)));
    own.note(static_cast<float>(wide_word));
    own.note(static_cast<double>(static_cast<i64>(wide_word)));
    own.note(static_cast<double>(float_from(word)));
    own.note(static_cast<float>(wide));
    own.note(static_cast<u32>(static_cast<i32>(single * 0x1p29F)));
    own.note(static_cast<u64>(static_cast<i64>(wide * 0x1p61)));
#ifdef __CUDA_ARCH__
    u32 halves;
    asm("{.reg .f16 a, b; cvt.rn.f16.f32 a, %1; cvt.rz.f16.f32 b, %1; mov.b32 %0, {a, b};}"
        : "=r"(halves)
        : "f"(single));
    own.note(halves);
#if __CUDA_ARCH__ >= 800
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(halves) : "f"(single), "f"(float_from(word)));
    own.note(halves);
#endif
#if __CUDA_ARCH__ >= 900
    u16 quarters;
    asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;" : "=h"(quarters) : "f"(single), "f"(16 * single));
    own.note(u32{quarters});
#endif
#endif
}

} // namespace culimit
