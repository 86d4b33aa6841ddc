// Floating point, where the ISA fixes every bit but those of a NaN.
#include "model/compiler/operations/table.h"

#include <bit>
#include <cmath>

// A meaning from an expression of doubles. The first rounds its value to the operation's type.
#define CULIMIT_ROUNDS(...) CULIMIT_OF_REALS(narrowed(__VA_ARGS__, *x.type))
#define CULIMIT_OF_REALS(...)                                \
    [](const Arguments& x) -> i128 {                         \
        [[maybe_unused]] const auto [a, b, c] = reals_of(x); \
        return __VA_ARGS__;                                  \
    }

namespace culimit::compiler {
namespace {

struct Mode {
    int host;
    std::string_view cpp;
    std::string_view ptx;
    // Of the function that rounds to a whole number in this way.
    std::string_view whole;
};

constexpr std::array<Mode, 4> kModes{{{FE_TONEAREST, "rn", "rn", "rint"},
                                      {FE_TOWARDZERO, "rz", "rz", "trunc"},
                                      {FE_DOWNWARD, "rd", "rm", "floor"},
                                      {FE_UPWARD, "ru", "rp", "ceil"}}};

std::array<double, 3> reals_of(const Arguments& x) {
    return {widened(x.values[0], *x.type), widened(x.values[1], *x.type),
            widened(x.values[2], *x.type)};
}

// A double has over twice the bits of the other types, so that rounding twice does no harm, except
// to a fused product. That is rounded to odd first.
double fused(const Arguments& x, double a, double b, double c) {
    const double sum = std::fma(a, b, c);
    if (x.type == &kF64 || std::fegetround() != FE_TONEAREST || !std::isfinite(sum)) {
        return sum;
    }
    const double from_c = sum - a * b;
    const double error = (a * b - (sum - from_c)) + (c - from_c);
    return error != 0 && std::bit_cast<u64>(sum) % 2 == 0
               ? std::nextafter(sum, error > 0 ? HUGE_VAL : -HUGE_VAL)
               : sum;
}

// A NaN is passed over, and -0 is less than +0.
double lesser(double a, double b) {
    return std::isnan(a) || b < a || (a == b && std::signbit(b)) ? b : a;
}

double greater(double a, double b) {
    return -lesser(-a, -b);
}

double flushed(double value) {
    return std::abs(value) < std::numeric_limits<float>::min() ? std::copysign(0.0, value) : value;
}

double within_unit(double value) {
    return value > 0 ? std::min(value, 1.0) : 0;
}

// A NaN gives 0, or where either type has 64 bits the sign bit alone.
template <const Type& To> i128 to_integer(const Arguments& x) {
    const double whole = std::nearbyint(widened(x.values[0], *x.type));
    return !std::isnan(whole) ? To.saturate(static_cast<i128>(std::clamp(whole, -0x1p65, 0x1p65)))
           : To.bits == 64 || x.type == &kF64 ? To.wrap(i128{1} << (To.bits - 1))
                                              : 0;
}

// C++ leaves open what does not fit.
i128 to_integer_in_range(const Arguments& x) {
    const double value = widened(x.values[0], *x.type);
    return std::abs(value) < 2e9 ? static_cast<i128>(std::nearbyint(value)) : 0;
}

template <const Type& To> i128 from_integer(const Arguments& x) {
    const auto exact = static_cast<long double>(x.values[0]);
    return narrowed(&To == &kF32 ? static_cast<float>(exact) : static_cast<double>(exact), To);
}

template <const Type& To> i128 converted(const Arguments& x) {
    return narrowed(widened(x.values[0], *x.type), To);
}

template <const Type& To> i128 pair_of(double high, double low) {
    const auto finite = [](double value) {
        return To.bits == 8 ? std::clamp(value, -largest_finite(To), largest_finite(To)) : value;
    };
    return narrowed(finite(high), To) << To.bits | narrowed(finite(low), To);
}

template <const Type& From, const Type& To> i128 converted_pair(const Arguments& x) {
    return pair_of<To>(widened(x.values[0] >> From.bits, From), widened(x.values[0], From));
}

// bf16 came with sm_80, and most of its operations with sm_90.
void add_of_halves(Table& t, std::string_view stem, std::string_view signature,
                   std::string_view ptx, Meaning meaning) {
    for (Operation& one : t.add(stem, kHalves, signature, "", ptx, meaning)) {
        one.element = one.type->element;
        one.architecture = one.type->name.starts_with('b') ? 90 : 80;
    }
}

void add_rounded_arithmetic(Table& t, const Mode& mode) {
    const bool is_nearest = mode.host == FE_TONEAREST;
    const auto rounded = [&](std::string_view family, std::string_view stem,
                             std::string_view operands, std::string_view plain, Meaning meaning) {
        t.start(is_nearest || family == "real_div" ? family : "real_modes");
        t.common.rounding = mode.host;
        const std::string name =
            is_nearest ? std::string(stem) : formatted("{}_{}", stem, mode.ptx);
        const std::string signature =
            "T:" + std::string(static_cast<u64>(std::ranges::count(operands, '$')), 'T');
        const std::string ptx = formatted("{}.{}.$t $r, {};", stem, mode.ptx, operands);
        for (Operation& one : t.add(name, kReals, signature, "", ptx, meaning)) {
            const bool is_single = one.type == &kF32;
            one.cpp =
                is_nearest && !plain.empty() ? std::string(plain)
                : stem == "fma"
                    ? formatted("__fma{}_{}({})", is_single ? "f" : "", mode.cpp, operands)
                    : formatted("__{}{}_{}({})", is_single ? 'f' : 'd', stem, mode.cpp, operands);
        }
        if (is_nearest && family != "real_div") {
            add_of_halves(t, name, signature, ptx, meaning);
        }
    };
    rounded("real_add", "add", "$a, $b", "$a + $b", CULIMIT_ROUNDS(a + b));
    rounded("real_add", "sub", "$a, $b", "$a - $b", CULIMIT_ROUNDS(a - b));
    rounded("real_mul", "mul", "$a, $b", "$a * $b", CULIMIT_ROUNDS(a * b));
    rounded("real_mul", "fma", "$a, $b, $c", "", CULIMIT_ROUNDS(fused(x, a, b, c)));
    rounded("real_div", "div", "$a, $b", "$a / $b", CULIMIT_ROUNDS(a / b));
    rounded("real_div", "sqrt", "$a", "", CULIMIT_ROUNDS(std::sqrt(a)));
    rounded("real_div", "rcp", "$a", "", CULIMIT_ROUNDS(1 / a));
}

void add_rounded_conversions(Table& t, const Mode& mode) {
    const auto add = [&](const Type& to, const Types& from, std::string_view suffix,
                         Meaning meaning) {
        t.other = &to;
        return t.add(formatted("to_$o_{}", mode.ptx), from, "O:T", "",
                     formatted("cvt.{}{}.$o.$t $r, $a;", mode.ptx, suffix), meaning);
    };
    t.start("real_whole");
    t.common.rounding = mode.host;
    t.add(mode.whole, {&kF16, &kF32, &kF64}, "T:T", formatted("{}($a)", mode.whole),
          formatted("cvt.{}i.$t.$t $r, $a;", mode.ptx), CULIMIT_ROUNDS(std::nearbyint(a)));
    t.common.family = "real_to_integer";
    const Types all{&kF16, &kF32, &kF64};
    add(kS16, all, "i", to_integer<kS16>);
    add(kU16, all, "i", to_integer<kU16>);
    add(kS32, all, "i", to_integer<kS32>);
    add(kU32, all, "i", to_integer<kU32>);
    add(kS64, all, "i", to_integer<kS64>);
    add(kU64, all, "i", to_integer<kU64>);
    t.add(formatted("to_int_{}", mode.ptx), kReals, "i:T",
          formatted("fabs($a) < 2e9f ? __$T2int_{}($a) : 0", mode.cpp), "", to_integer_in_range);
    t.common.family = "real_from_integer";
    const Types integers{&kS16, &kU16, &kS32, &kU32, &kS64, &kU64};
    add(kF16, {&kS16, &kU16, &kS32, &kU32}, "", from_integer<kF16>);
    for (const auto& [to, meaning] :
         {std::pair(&kF32, &from_integer<kF32>), {&kF64, from_integer<kF64>}}) {
        for (Operation& one : add(*to, integers, "", meaning)) {
            const bool is_exact = one.type->bits < to->bits;
            one.cpp = mode.host == FE_TONEAREST ? "$a"
                      : is_exact
                          ? ""
                          : formatted("__{}{}2{}_{}($a)", one.type->is_signed() ? "" : "u",
                                      one.type->bits == 64 ? "ll" : "int", to->cpp, mode.cpp);
        }
    }
    t.common.family = "real_convert";
    add(kF32, {&kF64}, "", converted<kF32>).front().cpp =
        mode.host == FE_TONEAREST ? "$a" : formatted("__double2float_{}($a)", mode.cpp);
    add(kF16, kReals, "", converted<kF16>);
    t.common.architecture = 90;
    add(kBf16, {&kF32}, "", converted<kBf16>);
}

void add_signs_and_order(Table& t) {
    const auto both = [&](std::string_view stem, std::string_view signature, std::string_view cpp,
                          std::string_view ptx, Meaning meaning) {
        t.add(stem, kReals, signature, cpp, ptx, meaning);
        add_of_halves(t, stem, signature, ptx, meaning);
    };
    t.start("real_sign");
    both("neg", "T:T", "-$a", "neg.$t $r, $a;", CULIMIT_ROUNDS(-a));
    both("abs", "T:T", "fabs($a)", "abs.$t $r, $a;", CULIMIT_ROUNDS(std::abs(a)));
    t.start("real_min");
    both("min", "T:TT", "", "min.$t $r, $a, $b;", CULIMIT_ROUNDS(lesser(a, b)));
    both("max", "T:TT", "", "max.$t $r, $a, $b;", CULIMIT_ROUNDS(greater(a, b)));
    // C++ leaves the order of the zeros open, and adding 0 makes them one.
    t.add("fmin", kReals, "T:TT", "fmin($a, $b) + 0", "", CULIMIT_ROUNDS(lesser(a, b) + 0.0));
    t.add("fmax", kReals, "T:TT", "fmax($a, $b) + 0", "", CULIMIT_ROUNDS(greater(a, b) + 0.0));
    t.common.architecture = 80;
    t.add("min_nan", {&kF16, &kF32}, "T:TT", "", "min.NaN.$t $r, $a, $b;",
          CULIMIT_ROUNDS(std::isunordered(a, b) ? a + b : lesser(a, b)));
    t.add("max_nan", {&kF16, &kF32}, "T:TT", "", "max.NaN.$t $r, $a, $b;",
          CULIMIT_ROUNDS(std::isunordered(a, b) ? a + b : greater(a, b)));
    t.start("real_compare");
    const auto compare = [&](std::string_view stem, std::string_view cpp, Meaning meaning) {
        t.add(stem, {&kF16, &kF32, &kF64}, "p:TT", cpp, formatted("setp.{}.$t $r, $a, $b;", stem),
              meaning);
    };
    compare("lt", "$a < $b", CULIMIT_OF_REALS(a < b));
    compare("ge", "$a >= $b", CULIMIT_OF_REALS(a >= b));
    compare("gt", "$a > $b", CULIMIT_OF_REALS(a > b));
    compare("eq", "$a == $b", CULIMIT_OF_REALS(a == b));
    compare("ne", "$a < $b || $a > $b", CULIMIT_OF_REALS(std::islessgreater(a, b)));
    compare("neu", "$a != $b", CULIMIT_OF_REALS(a != b));
    compare("leu", "!($a > $b)", CULIMIT_OF_REALS(!(a > b)));
    compare("nan", "isnan($a) || isnan($b)", CULIMIT_OF_REALS(std::isunordered(a, b)));
    t.add("is_finite", kReals, "p:T", "isfinite($a)", "testp.finite.$t $r, $a;",
          CULIMIT_OF_REALS(std::isfinite(a)));
    t.start("real_flush");
    const Types single{&kF32};
    t.add("add_ftz", single, "T:TT", "", "add.rn.ftz.f32 $r, $a, $b;",
          CULIMIT_ROUNDS(flushed(flushed(a) + flushed(b))));
    t.add("neg_ftz", single, "T:T", "", "neg.ftz.f32 $r, $a;", CULIMIT_ROUNDS(-flushed(a)));
    t.add("abs_ftz", single, "T:T", "", "abs.ftz.f32 $r, $a;",
          CULIMIT_ROUNDS(std::abs(flushed(a))));
    t.add("min_ftz", single, "T:TT", "", "min.ftz.f32 $r, $a, $b;",
          CULIMIT_ROUNDS(lesser(flushed(a), flushed(b))));
    t.add("lt_ftz", single, "p:TT", "", "setp.lt.ftz.f32 $r, $a, $b;",
          CULIMIT_OF_REALS(flushed(a) < flushed(b)));
    t.start("real_sat");
    t.add("one_if_lt", {&kF32}, "T:TT", "$a < $b", "set.lt.f32.f32 $r, $a, $b;",
          CULIMIT_ROUNDS(a < b ? 1 : 0));
    const Types up_to_single{&kF16, &kF32};
    t.add("sat", up_to_single, "T:T", "__saturatef($a)", "cvt.sat.$t.$t $r, $a;",
          CULIMIT_ROUNDS(within_unit(a)));
    t.add("add_sat", up_to_single, "T:TT", "", "add.rn.sat.$t $r, $a, $b;",
          CULIMIT_ROUNDS(within_unit(a + b)));
    t.add("mul_sat", up_to_single, "T:TT", "", "mul.rn.sat.$t $r, $a, $b;",
          CULIMIT_ROUNDS(within_unit(a * b)));
}

void add_exact_conversions(Table& t) {
    t.start("real_convert");
    t.other = &kF64;
    t.add("to_f64", {&kF16, &kF32}, "O:T", "$a", "cvt.f64.$t $r, $a;", converted<kF64>);
    t.add("to_f32", {&kF16, &kBf16}, "f:T", "", "cvt.f32.$t $r, $a;", converted<kF32>)[1]
        .architecture = 90;
    t.common.needs_registers = true;
    for (const auto& [pair, meaning] :
         {std::pair<const Type*, Meaning>(&kF16x2, CULIMIT_OF_REALS(pair_of<kF16>(a, b))),
          {&kBf16x2, CULIMIT_OF_REALS(pair_of<kBf16>(a, b))}}) {
        t.other = pair;
        t.common.architecture = 80;
        t.add("to_$o", {&kF32}, "O:TT", "", "cvt.rn.$o.f32 $r, $a, $b;", meaning);
        t.add("join", {pair->element}, "O:TT", "", "mov.b32 $r, {$a, $b};",
              CULIMIT_MEANS(b << 16 | a));
        t.add("low", {pair->element}, "T:O", "", "{ .reg .b16 h; mov.b32 {$r, h}, $a; }",
              CULIMIT_MEANS(a & 0xffff));
        t.add("high", {pair->element}, "T:O", "", "{ .reg .b16 l; mov.b32 {l, $r}, $a; }",
              CULIMIT_MEANS(a >> 16));
    }
    const auto fp8 = [&](const Type& pair, Meaning of_singles, Meaning of_halves, Meaning back) {
        t.other = &pair;
        t.common.architecture = 89;
        t.add("to_$o", {&kF32}, "O:TT", "", "cvt.rn.satfinite.$o.f32 $r, $a, $b;", of_singles);
        t.add("to_$o", {&kF16x2}, "O:T", "", "cvt.rn.satfinite.$o.f16x2 $r, $a;", of_halves);
        t.add("from_$o", {&kF16x2}, "T:O", "", "cvt.rn.f16x2.$o $r, $a;", back);
    };
    fp8(kE4m3x2, CULIMIT_OF_REALS(pair_of<kE4m3>(a, b)), converted_pair<kF16, kE4m3>,
        converted_pair<kE4m3, kF16>);
    fp8(kE5m2x2, CULIMIT_OF_REALS(pair_of<kE5m2>(a, b)), converted_pair<kF16, kE5m2>,
        converted_pair<kE5m2, kF16>);
    t.start("real_bits");
    const std::span from = t.add("from_bits", {&kF16, &kF32, &kF64}, "T:U", "__uint_as_float($a)",
                                 "mov.b$w $r, $a;", CULIMIT_MEANS(a));
    from[2].cpp = "__longlong_as_double($a)";
    const std::span to =
        t.add("to_bits", {&kF16, &kF32, &kF64}, "U:T", "isnan($a) ? 0 : __float_as_uint($a)",
              "{ .reg .pred p; setp.nan.$t p, $a, $a; selp.b$w $r, 0, $a, p; }",
              CULIMIT_OF_REALS(std::isnan(a) ? 0 : x.values[0]));
    to[2].cpp = "isnan($a) ? 0 : __double_as_longlong($a)";
}

} // namespace

void add_real_operations(Table& table) {
    add_signs_and_order(table);
    for (const Mode& mode : kModes) {
        add_rounded_arithmetic(table, mode);
        add_rounded_conversions(table, mode);
    }
    add_exact_conversions(table);
}

} // namespace culimit::compiler
