#include "model/compiler/operations.h"

#include "support/names.h"

namespace culimit {
namespace {

using Exact = std::optional<i128>;

constexpr IntegerType kI16{"short", 16, true};
constexpr IntegerType kI24{"", 24, true};
constexpr IntegerType kU24{"", 24, false};
constexpr IntegerType kI32{"int", 32, true};
constexpr IntegerType kU32{"unsigned", 32, false};
constexpr IntegerType kI64{"long", 64, true};
constexpr IntegerType kU64{"unsigned long", 64, false};

// Signed overflow is undefined.
template <const IntegerType& Type> Exact within(i128 value) {
    return Type.wrap(value) == value ? Exact(value) : std::nullopt;
}

template <const IntegerType& Type> Exact add(i128 a, i128 b) {
    return Type.is_signed ? within<Type>(a + b) : a + b;
}
template <const IntegerType& Type> Exact subtract(i128 a, i128 b) {
    return Type.is_signed ? within<Type>(a - b) : a - b;
}
template <const IntegerType& Type> Exact multiply(i128 a, i128 b) {
    return within<Type>(a * b);
}
template <const IntegerType& Type> Exact divide(i128 a, i128 b) {
    return b != 0 ? within<Type>(a / b) : std::nullopt;
}
template <const IntegerType& Type> Exact modulo(i128 a, i128 b) {
    return divide<Type>(a, b) ? Exact(a % b) : std::nullopt;
}
template <const IntegerType& Type> Exact magnitude(i128 a, i128 /*b*/) {
    return within<Type>(a < 0 ? -a : a);
}
template <const IntegerType& Type> Exact multiply_24(i128 a, i128 b) {
    return Type.wrap(a) * Type.wrap(b);
}
template <int Bits> Exact shift_left(i128 a, i128 b) {
    return a << (b & (Bits - 1));
}
template <int Bits> Exact shift_right(i128 a, i128 b) {
    return a >> (b & (Bits - 1));
}
template <int Bits> Exact high_half(i128 a, i128 b) {
    return a * b >> Bits;
}

// Two unsigned 64-bit factors need all 128 bits.
Exact whole_product(i128 a, i128 b) {
    return static_cast<i128>(static_cast<u128>(a) * static_cast<u128>(b));
}
Exact unsigned_high_64(i128 a, i128 b) {
    return static_cast<i128>(static_cast<u128>(a) * static_cast<u128>(b) >> 64);
}

template <class Real> Exact through(i128 a, i128 /*b*/) {
    return within<kI64>(static_cast<i128>(static_cast<Real>(a)));
}

Exact same(i128 a, i128 /*b*/) {
    return a;
}
Exact least(i128 a, i128 b) {
    return std::min(a, b);
}
Exact most(i128 a, i128 b) {
    return std::max(a, b);
}
Exact less(i128 a, i128 b) {
    return a < b ? 1 : 0;
}
Exact negative(i128 a, i128 /*b*/) {
    return less(a, 0);
}
Exact both_bits(i128 a, i128 b) {
    return a & b;
}

} // namespace

i128 IntegerType::wrap(i128 value) const {
    const u128 top = static_cast<u128>(value) << (128 - bits);
    return is_signed ? static_cast<i128>(top) >> (128 - bits)
                     : static_cast<i128>(top >> (128 - bits));
}

const std::vector<Operation>& all_operations() {
    static const std::vector<Operation> operations{
        {"same", kI32, kI32, "a", same},
        {"mul24", kI32, kI32, "__mul24(a, b)", multiply_24<kI24>},
        {"umul24", kU32, kU32, "__umul24(a, b)", multiply_24<kU24>},
        {"mul", kI32, kI32, "a * b", multiply<kI32>},
        {"umul", kU32, kU32, "a * b", whole_product},
        {"mul_wide", kI32, kI64, "(long)a * b", whole_product},
        {"umul_wide", kU32, kU64, "(unsigned long)a * b", whole_product},
        {"mulhi", kI32, kI32, "__mulhi(a, b)", high_half<32>},
        {"umulhi", kU32, kU32, "__umulhi(a, b)", high_half<32>},
        {"add", kI32, kI32, "a + b", add<kI32>},
        {"uadd", kU32, kU32, "a + b", add<kU32>},
        {"sub", kI32, kI32, "a - b", subtract<kI32>},
        {"shl", kU32, kU32, "a << (b & 31)", shift_left<32>},
        {"shr", kI32, kI32, "a >> (b & 31)", shift_right<32>},
        {"ushr", kU32, kU32, "a >> (b & 31)", shift_right<32>},
        {"div", kI32, kI32, "a / b", divide<kI32>},
        {"udiv", kU32, kU32, "a / b", divide<kU32>},
        {"rem", kI32, kI32, "a % b", modulo<kI32>},
        {"urem", kU32, kU32, "a % b", modulo<kU32>},
        {"and", kI32, kI32, "a & b", both_bits},
        {"abs", kI32, kI32, "abs(a)", magnitude<kI32>},
        {"min", kI32, kI32, "min(a, b)", least},
        {"max", kI32, kI32, "max(a, b)", most},
        {"umin", kU32, kU32, "min(a, b)", least},
        {"umax", kU32, kU32, "max(a, b)", most},
        {"less", kI32, kI32, "a < b", less},
        {"uless", kU32, kI32, "a < b", less},
        {"negative", kI32, kI32, "a < 0", negative},
        {"to_short", kI16, kI32, "a", same},
        {"widen", kI32, kI64, "a", same},
        {"uwiden", kU32, kU64, "a", same},
        {"via_float", kI32, kI64, "(long)(float)a", through<float>},
        {"via_double", kI64, kI64, "(long)(double)a", through<double>},
        {"add64", kI64, kI64, "a + b", add<kI64>},
        {"mul64", kI64, kI64, "a * b", multiply<kI64>},
        {"umul64", kU64, kU64, "a * b", whole_product},
        {"mulhi64", kI64, kI64, "__mul64hi(a, b)", high_half<64>},
        {"umulhi64", kU64, kU64, "__umul64hi(a, b)", unsigned_high_64},
        {"shl64", kU64, kU64, "a << (b & 63)", shift_left<64>},
        {"shr64", kI64, kI64, "a >> (b & 63)", shift_right<64>},
        {"div64", kI64, kI64, "a / b", divide<kI64>},
        {"udiv64", kU64, kU64, "a / b", divide<kU64>},
        {"rem64", kI64, kI64, "a % b", modulo<kI64>},
        {"abs64", kI64, kI64, "llabs(a)", magnitude<kI64>},
        {"min64", kI64, kI64, "min(a, b)", least},
        {"max64", kI64, kI64, "max(a, b)", most}};
    return operations;
}

const Operation& find_operation(std::string_view name) {
    return all_operations()[choose("operation", name, names_of_each(all_operations()))];
}

} // namespace culimit
