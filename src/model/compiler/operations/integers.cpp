// Integer arithmetic, comparisons and conversions.
#include "model/compiler/operations/table.h"

namespace culimit::compiler {
namespace {

// Those of 128 bits wrap, and all others are exact.
i128 plus(i128 a, i128 b) {
    return static_cast<i128>(static_cast<u128>(a) + static_cast<u128>(b));
}
i128 times(i128 a, i128 b) {
    return static_cast<i128>(static_cast<u128>(a) * static_cast<u128>(b));
}
i128 minus(i128 a, i128 b) {
    return plus(a, times(b, -1));
}

bool is_less(const Arguments& x, i128 a, i128 b) {
    return x.type->is_signed() ? a < b : static_cast<u128>(a) < static_cast<u128>(b);
}

i128 shifted_right(const Arguments& x, i128 a, i128 count) {
    return x.type->is_signed() ? a >> count : static_cast<i128>(static_cast<u128>(a) >> count);
}

i128 high_product(const Arguments& x) {
    return shifted_right(x, times(x.values[0], x.values[1]), x.type->bits);
}

i128 product_of_24_bits(const Arguments& x) {
    const Type low{"", "", 24, x.type->kind};
    return low.wrap(x.values[0]) * low.wrap(x.values[1]);
}

// Neither 0 nor -1, which could make a division undefined.
i128 safe_divisor(const Arguments& x) {
    return x.type->bits_of(x.values[1] + 1) > 1 ? x.values[1] : 1;
}

i128 carry_of(const Arguments& x, i128 sum) {
    return sum >> x.type->bits;
}

void add_sums(Table& t) {
    t.start("neg");
    t.add("neg", kSigned, "T:T", "-$A", "neg.$t $r, $a;", CULIMIT_MEANS(minus(0, a)));
    t.start("add");
    t.add("add", kSigned, "T:TT", "$A + $B", "add.$t $r, $a, $b;", CULIMIT_MEANS(plus(a, b)));
    t.start("sub");
    t.add("sub", kSigned, "T:TT", "$A - $B", "sub.$t $r, $a, $b;", CULIMIT_MEANS(minus(a, b)));
    t.start("abs");
    t.add("abs", kSigned, "T:T", "$a < 0 ? -$A : $A", "abs.$t $r, $a;",
          CULIMIT_MEANS(a < 0 ? minus(0, a) : a));
    t.start("min");
    t.add("min", kUpTo64, "T:TT", "min($a, $b)", "min.$t $r, $a, $b;",
          CULIMIT_MEANS(std::min(a, b)));
    t.add("max", kUpTo64, "T:TT", "max($a, $b)", "max.$t $r, $a, $b;",
          CULIMIT_MEANS(std::max(a, b)));
    t.start("mul");
    t.add("mul", kSigned, "T:TT", "1u * $A * $B", "mul.lo.$t $r, $a, $b;",
          CULIMIT_MEANS(times(a, b)));
}

void add_logic(Table& t) {
    t.start("logic");
    t.add("not", kSigned, "T:T", "~$a", "not.b$w $r, $a;", CULIMIT_MEANS(~a));
    t.add("and", kSigned, "T:TT", "$a & $b", "and.b$w $r, $a, $b;", CULIMIT_MEANS(a & b));
    t.add("or", kSigned, "T:TT", "$a | $b", "or.b$w $r, $a, $b;", CULIMIT_MEANS(a | b));
    t.add("xor", kSigned, "T:TT", "$a ^ $b", "xor.b$w $r, $a, $b;", CULIMIT_MEANS(a ^ b));
    t.start("shift");
    t.add("shl", kSigned, "T:Tu", "$b < $w ? $A << $b : 0", "shl.b$w $r, $a, $b;",
          CULIMIT_MEANS(b < x.type->bits ? times(a, static_cast<i128>(u128{1} << b)) : 0));
    t.add("shr", kIntegers, "T:Tu", "$b < $w ? $a >> $b : $a >> $m >> 1", "shr.$t $r, $a, $b;",
          CULIMIT_MEANS(b < x.type->bits   ? shifted_right(x, a, b)
                        : is_less(x, a, 0) ? -1
                                           : 0));
    t.add("shl_wrap", kSigned, "T:Tu", "$A << ($b & $m)",
          "{ .reg .b32 n; and.b32 n, $b, $m; shl.b$w $r, $a, n; }",
          CULIMIT_MEANS(times(a, static_cast<i128>(u128{1} << b % x.type->bits))));
    t.add("shr_wrap", kIntegers, "T:Tu", "$a >> ($b & $m)",
          "{ .reg .b32 n; and.b32 n, $b, $m; shr.$t $r, $a, n; }",
          CULIMIT_MEANS(shifted_right(x, a, b % x.type->bits)));
}

void add_predicates(Table& t) {
    t.start("compare");
    const auto compare = [&](std::string_view stem, std::string_view sign, const Types& types,
                             Meaning meaning) {
        t.add(stem, types, "p:TT", formatted("$a {} $b", sign),
              formatted("setp.{}.$t $r, $a, $b;", stem), meaning);
    };
    compare("lt", "<", kIntegers, CULIMIT_MEANS(is_less(x, a, b)));
    compare("gt", ">", kIntegers, CULIMIT_MEANS(is_less(x, b, a)));
    compare("le", "<=", kIntegers, CULIMIT_MEANS(!is_less(x, b, a)));
    compare("ge", ">=", kIntegers, CULIMIT_MEANS(!is_less(x, a, b)));
    compare("eq", "==", kSigned, CULIMIT_MEANS(a == b));
    compare("ne", "!=", kSigned, CULIMIT_MEANS(a != b));
    t.start("select");
    for (const Types& types : {kSigned, kReals, kHalves}) {
        t.add("select", types, "T:pTT", "$a ? $b : $c", "selp.b$w $r, $b, $c, $a;",
              CULIMIT_MEANS(a != 0 ? b : c));
    }
    t.add("from_pred", kSigned, "T:p", "$a", "selp.b$w $r, 1, 0, $a;", CULIMIT_MEANS(a));
    t.start("predicate");
    t.add("not", {&kPred}, "T:T", "!$a", "not.pred $r, $a;", CULIMIT_MEANS(a ^ 1));
    t.add("and", {&kPred}, "T:TT", "$a && $b", "and.pred $r, $a, $b;", CULIMIT_MEANS(a & b));
    t.add("or", {&kPred}, "T:TT", "$a || $b", "or.pred $r, $a, $b;", CULIMIT_MEANS(a | b));
    t.add("xor", {&kPred}, "T:TT", "$a != $b", "xor.pred $r, $a, $b;", CULIMIT_MEANS(a ^ b));
    t.add("lt_and", kUpTo64, "p:TTp", "", "setp.lt.and.$t $r, $a, $b, $c;",
          CULIMIT_MEANS(a < b && c != 0));
    t.add("ge_or_not", kUpTo64, "p:TTp", "", "setp.ge.or.$t $r, $a, $b, !$c;",
          CULIMIT_MEANS(a >= b || c == 0));
    t.add("eq_xor", kSigned, "p:TTp", "", "setp.eq.xor.$t $r, $a, $b, $c;",
          CULIMIT_MEANS((a == b) != (c != 0)));
    t.start("mask");
    t.add("mask_lt", kUpTo64, "i:TT", "-($a < $b)", "set.lt.s32.$t $r, $a, $b;",
          CULIMIT_MEANS(a < b ? -1 : 0));
    t.add("mask_ne", kSigned, "i:TT", "-($a != $b)", "set.ne.s32.$t $r, $a, $b;",
          CULIMIT_MEANS(a != b ? -1 : 0));
    t.add("is_zero", kSigned, "T:T", "!$a", "cnot.b$w $r, $a;", CULIMIT_MEANS(a == 0));
    t.add("select_by_sign", kSigned, "T:TTi", "$c >= 0 ? $a : $b", "slct.$t.s32 $r, $a, $b, $c;",
          CULIMIT_MEANS(c >= 0 ? a : b));
}

void add_conversions(Table& t) {
    for (const Type* const to : kSigned) {
        t.other = to;
        for (const Type* const from : kIntegers) {
            t.start("convert");
            if (from->bits < to->bits || (from->bits > to->bits && from->is_signed())) {
                t.add(formatted("{}{}", from->bits < to->bits ? "widen" : "narrow", to->bits),
                      {from}, "O:T", "$a", "cvt.$o.$t $r, $a;", CULIMIT_MEANS(a));
            }
        }
    }
    // These leave the result in a register as wide as the operand's.
    const auto within = [&](const Type& narrow, const Types& types, Meaning wrap, Meaning clamp) {
        t.other = &narrow;
        t.start("extend");
        t.add("low_$o", types, "T:T", "($O)$a", "cvt.$t.$o $r, $a;", wrap);
        t.start("clamp");
        const std::string most = formatted("($T){}", narrow.most());
        for (const Type* const type : types) {
            for (const Type* const from : {type, &integer_type(type->bits, false)}) {
                t.add("clamp_$o", {from}, "T:T",
                      from->is_signed()
                          ? formatted("max(min($a, {}), ($T){})", most, narrow.least())
                          : formatted("min($a, {})", most),
                      "cvt.sat.$o.$t $r, $a;", clamp);
            }
        }
    };
#define CULIMIT_WITHIN(type, ...) \
    within(type, {__VA_ARGS__}, CULIMIT_MEANS(type.wrap(a)), CULIMIT_MEANS(type.saturate(a)))
    CULIMIT_WITHIN(kS8, &kS16, &kS32, &kS64);
    CULIMIT_WITHIN(kU8, &kS16, &kS32, &kS64);
    CULIMIT_WITHIN(kS16, &kS32, &kS64);
    CULIMIT_WITHIN(kU16, &kS32, &kS64);
    CULIMIT_WITHIN(kS32, &kS64);
    CULIMIT_WITHIN(kU32, &kS64);
#undef CULIMIT_WITHIN
    t.add("clamp_sign", {&kS16, &kS32, &kS64}, "T:T", "", "cvt.sat.u$w.$t $r, $a;",
          CULIMIT_MEANS(std::max<i128>(a, 0)));
    t.add("clamp_sign", {&kU16, &kU32, &kU64}, "T:T", "", "cvt.sat.s$w.$t $r, $a;",
          CULIMIT_MEANS(std::min(a, x.type->most() / 2)));
    t.start("halves");
    t.common.needs_registers = true;
    for (const Type* const half : {&kU16, &kU32, &kU64}) {
        t.other = &integer_type(2 * half->bits, false);
        t.add("join", {half}, "O:TT", "$a | ($O)$b << $w",
              formatted("mov.b{} $r, {{$a, $b}};", 2 * half->bits),
              CULIMIT_MEANS(plus(a, times(b, i128{1} << x.type->bits))));
        t.add("high", {half}, "T:O", "$a >> $w",
              formatted("{{ .reg .b$w l; mov.b{} {{l, $r}}, $a; }}", 2 * half->bits),
              CULIMIT_MEANS(shifted_right(x, a, x.type->bits)));
    }
}

void add_products(Table& t) {
    const Types up_to_32{&kS16, &kU16, &kS32, &kU32};
    t.start("mad");
    t.add("mad", {&kS16, &kS32, &kS64}, "T:TTT", "1u * $A * $B + $C", "mad.lo.$t $r, $a, $b, $c;",
          CULIMIT_MEANS(plus(a * b, c)));
    t.start("mul_hi");
    const std::span high = t.add("mul_hi", kUpTo64, "T:TT", "($W)$a * $b >> $w",
                                 "mul.hi.$t $r, $a, $b;", high_product);
    for (std::size_t at = 0; at < 4; ++at) {
        high[4 + at].cpp = std::array{"__mulhi", "__umulhi", "__mul64hi", "__umul64hi"}.at(at) +
                           std::string("($a, $b)");
    }
    t.add("mad_hi", kUpTo64, "T:TTT", "", "mad.hi.$t $r, $a, $b, $c;",
          CULIMIT_MEANS(high_product(x) + c));
    t.add("mad_hi_sat", {&kS32}, "T:TTT", "", "mad.hi.sat.s32 $r, $a, $b, $c;",
          CULIMIT_MEANS(kS32.saturate(high_product(x) + c)));
    t.start("mul_wide");
    t.add("mul_wide", kUpTo64, "W:TT", "($W)$a * $b", "mul.wide.$t $r, $a, $b;",
          CULIMIT_MEANS(times(a, b)));
    t.add("mad_wide", up_to_32, "W:TTW", "($W)$a * $b + $C", "mad.wide.$t $r, $a, $b, $c;",
          CULIMIT_MEANS(a * b + c));
    t.start("mul24");
    t.add("mul24", {&kS32}, "T:TT", "__mul24($a, $b)", "mul24.lo.$t $r, $a, $b;",
          product_of_24_bits);
    t.add("mul24", {&kU32}, "T:TT", "__umul24($a, $b)", "mul24.lo.$t $r, $a, $b;",
          product_of_24_bits);
    t.add("mul24_hi", kBoth32, "T:TT", "", "mul24.hi.$t $r, $a, $b;",
          CULIMIT_MEANS(product_of_24_bits(x) >> 16));
    t.add("mad24", kBoth32, "T:TTT", "", "mad24.lo.$t $r, $a, $b, $c;",
          CULIMIT_MEANS(product_of_24_bits(x) + c));
    t.add("mad24_hi", kBoth32, "T:TTT", "", "mad24.hi.$t $r, $a, $b, $c;",
          CULIMIT_MEANS((product_of_24_bits(x) >> 16) + c));
    t.add("mad24_hi_sat", {&kS32}, "T:TTT", "", "mad24.hi.sat.s32 $r, $a, $b, $c;",
          CULIMIT_MEANS(kS32.saturate((product_of_24_bits(x) >> 16) + c)));
    t.start("div");
    const auto divide = [&](std::string_view stem, char sign, Meaning meaning) {
        return t.add(stem, kUpTo64, "T:TT", formatted("$a {} ($b && ($T)~$b ? $b : 1)", sign),
                     formatted("{{ .reg .pred p; .reg .b$w n; add.s$w n, $b, 1; setp.gt.u$w p, n, "
                               "1; selp.b$w n, $b, 1, p; {}.$t $r, $a, n; }}",
                               stem),
                     meaning);
    };
    divide("div", '/', CULIMIT_MEANS(a / safe_divisor(x)));
    for (Operation& one : divide("rem", '%', CULIMIT_MEANS(a % safe_divisor(x)))) {
        // PTX leaves the sign of a remainder to the machine.
        one.ptx = one.type->is_signed() ? "" : one.ptx;
    }
}

void add_saturation(Table& t) {
    t.start("sat");
    const auto saturating = [&](std::string_view stem, char sign, Meaning meaning) {
        for (const Type* const type : {&kS8, &kU8, &kS16, &kU16, &kS32, &kU32}) {
            t.add(formatted("{}_sat", stem), {type}, "T:TT",
                  formatted("max(min((long long)$a {} $b, {}ll), {}ll)", sign, type->most(),
                            type->least()),
                  type == &kS32 ? formatted("{}.sat.s32 $r, $a, $b;", stem) : "", meaning);
        }
    };
    saturating("add", '+', CULIMIT_MEANS(x.type->saturate(a + b)));
    saturating("sub", '-', CULIMIT_MEANS(x.type->saturate(a - b)));
    t.start("sad");
    const std::span sad = t.add("sad", kUpTo64, "T:TTT", "", "sad.$t $r, $a, $b, $c;",
                                CULIMIT_MEANS(std::max(a - b, b - a) + c));
    sad[4].cpp = "__sad($a, $b, $C)";
    sad[5].cpp = "__usad($a, $b, $c)";
    t.add("mean", {&kS32}, "T:TT", "__rhadd($a, $b)", "", CULIMIT_MEANS((a + b + 1) >> 1));
    t.add("mean", {&kU32}, "T:TT", "__uhadd($a, $b)", "", CULIMIT_MEANS((a + b) >> 1));
    t.start("min3", 90);
    t.add("min_relu", {&kS32}, "T:TT", "__vimin_s32_relu($a, $b)", "min.relu.s32 $r, $a, $b;",
          CULIMIT_MEANS(std::max<i128>(std::min(a, b), 0)));
    t.add("max_relu", {&kS32}, "T:TT", "__vimax_s32_relu($a, $b)", "max.relu.s32 $r, $a, $b;",
          CULIMIT_MEANS(std::max<i128>({a, b, 0})));
}

void add_carries(Table& t) {
    t.start("carry");
    t.add("add_carry", kWords, "T:TTTT", "$c + $d + ($a + $b < $a)",
          "{ .reg .b$w l; add.cc.$t l, $a, $b; addc.$t $r, $c, $d; }",
          CULIMIT_MEANS(c + d + carry_of(x, a + b)));
    t.add("sub_borrow", kWords, "T:TTTT", "$c - $d - ($a < $b)",
          "{ .reg .b$w l; sub.cc.$t l, $a, $b; subc.$t $r, $c, $d; }",
          CULIMIT_MEANS(c - d + carry_of(x, a - b)));
    t.add("carry_twice", kWords, "T:TTTT", "",
          "{ .reg .b$w l; add.cc.$t l, $a, $b; addc.cc.$t l, $c, $d; addc.$t $r, l, 0; }",
          CULIMIT_MEANS(c + d + carry_of(x, a + b) + carry_of(x, c + d + carry_of(x, a + b))));
    t.add("borrow_twice", kWords, "T:TTTT", "",
          "{ .reg .b$w l; sub.cc.$t l, $a, $b; subc.cc.$t l, $c, $d; subc.$t $r, l, 0; }",
          CULIMIT_MEANS(c - d + carry_of(x, a - b) + carry_of(x, c - d + carry_of(x, a - b))));
    t.add("mad_carry", {&kS32, &kU32, &kU64}, "T:TTUT", "",
          "{ .reg .b$w l; mad.lo.cc.$t l, $a, $b, $c; madc.hi.$t $r, $a, $b, $d; }",
          CULIMIT_MEANS(shifted_right(x, plus(times(a, b), c), x.type->bits) + d));
    t.add("carry_into_mad", kWords, "T:TTTT", "",
          "{ .reg .b$w l; add.cc.$t l, $c, $d; madc.lo.$t $r, $a, $b, l; }",
          CULIMIT_MEANS(plus(times(a, b), c + d + carry_of(x, c + d))));
}

// Signed arithmetic as programs are written, for the pairs of the probe `compiler`.
void add_partial_operations(Table& t) {
    constexpr i128 kUndefined = i128{1} << 100;
    const Types words{&kS32, &kU32, &kS64, &kU64};
    t.start("partial");
    t.common.is_partial = true;
    t.add("plain_add", {&kS32, &kS64}, "T:TT", "$a + $b", "", CULIMIT_MEANS(a + b));
    t.add("plain_sub", {&kS32}, "T:TT", "$a - $b", "", CULIMIT_MEANS(a - b));
    t.add("plain_mul", {&kS32, &kS64}, "T:TT", "$a * $b", "", CULIMIT_MEANS(a * b));
    t.add("plain_div", words, "T:TT", "$a / $b", "", CULIMIT_MEANS(b != 0 ? a / b : kUndefined));
    t.add("plain_rem", words, "T:TT", "$a % $b", "",
          CULIMIT_MEANS(b != 0 && a / b <= x.type->most() ? a % b : kUndefined));
    t.add("plain_abs", {&kS32}, "T:T", "abs($a)", "", CULIMIT_MEANS(std::max(a, -a)));
    t.add("plain_abs", {&kS64}, "T:T", "llabs($a)", "", CULIMIT_MEANS(std::max(a, -a)));
    t.add("is_negative", {&kS32}, "T:T", "$a < 0", "", CULIMIT_MEANS(a < 0));
    t.other = &kS64;
    t.add("via_real", {&kS32}, "O:T", "($O)(float)$a", "",
          CULIMIT_MEANS(static_cast<i128>(static_cast<float>(a))));
    t.add("via_real", {&kS64}, "O:T", "($O)(double)$a", "",
          CULIMIT_MEANS(static_cast<i128>(static_cast<double>(a))));
}

} // namespace

void add_integer_operations(Table& table) {
    table.start("constant");
    for (const Types& types : {kSigned, kReals, kHalves}) {
        table.add("copy", types, "T:T", "$a", "mov.b$w $r, $a;", CULIMIT_MEANS(a));
    }
    for (const auto add_rows : {add_sums, add_logic, add_predicates, add_conversions, add_products,
                                add_saturation, add_carries, add_partial_operations}) {
        add_rows(table);
    }
}

} // namespace culimit::compiler
