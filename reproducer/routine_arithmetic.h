#pragma once

// clang-format off
using u32 = uint32_t;
using u64 = uint64_t;
using i64 = int64_t;
constexpr u64 kNoIndex = ~u64{0};

struct Divider { u64 divisor; CULIMIT_FUNCTION Divider(u64 value = 1) : divisor(value) {} };
CULIMIT_FUNCTION u64 quotient(u64 x, Divider by) { return x / by.divisor; }
CULIMIT_FUNCTION u64 residue(u64 x, Divider by) { return x % by.divisor; }
CULIMIT_FUNCTION u64 take_multiples(u64& x, Divider of) { const u64 count = x / of.divisor; x %= of.divisor; return count; }
CULIMIT_FUNCTION u64 high_product(u64 x, u64 y) { return (unsigned __int128)x * y >> 64; }
CULIMIT_FUNCTION double magnitude_of(double x) { return fabs(x); }
CULIMIT_FUNCTION double cos_pi(double x) { return cospi(x); }
// clang-format on
