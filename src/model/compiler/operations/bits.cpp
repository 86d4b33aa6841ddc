// Operations that count, move and combine single bits and bytes.
#include "model/compiler/operations/table.h"

#include <bit>

namespace culimit::compiler {
namespace {

u64 as_word(i128 value) {
    return static_cast<u64>(value);
}

i128 low_bits(i128 count) {
    return (i128{1} << count) - 1;
}

i128 reversed_bits(const Arguments& x) {
    i128 result = 0;
    for (int bit = 0; bit < x.type->bits; ++bit) {
        result = result << 1 | (x.values[0] >> bit & 1);
    }
    return result;
}

// The highest that differs from the sign, or -1.
i128 highest_bit(i128 value) {
    return static_cast<i128>(std::bit_width(as_word(value < 0 ? ~value : value))) - 1;
}

i128 extracted_field(const Arguments& x) {
    const i128 length = std::min<i128>(x.values[2] & 255, 64);
    const i128 rest = x.values[0] >> std::min<i128>(x.values[1] & 255, 64);
    return length == 0 ? 0 : Type{"", "", static_cast<int>(length), x.type->kind}.wrap(rest);
}

i128 inserted_field(const Arguments& x) {
    const auto& [field, into, start, length] = x.values;
    if ((start & 255) >= x.type->bits) {
        return into;
    }
    const i128 mask = low_bits(std::min<i128>(length & 255, 64)) << (start & 255);
    return x.type->wrap((into & ~mask) | (field << (start & 255) & mask));
}

// Each of the four lowest digits of the selector chooses a byte, and with its 8 that byte's sign.
i128 permuted(const Arguments& x, i128 selector) {
    const i128 bytes = x.values[1] << 32 | x.values[0];
    i128 result = 0;
    for (int at = 0; at < 4; ++at, selector >>= 4) {
        const i128 byte = kS8.wrap(bytes >> (selector & 7) * 8);
        result |= (((selector & 8) != 0 ? byte >> 7 : byte) & 255) << 8 * at;
    }
    return result;
}

// The four selectors of a mode of prmt, the first in the lowest bits.
template <u64 Selectors> i128 permuted_in_mode(const Arguments& x) {
    return permuted(x, Selectors >> 16 * (x.values[2] & 3));
}

template <u64 Truths> i128 looked_up(const Arguments& x) {
    const auto& [a, b, c, unused] = x.values;
    i128 result = 0;
    for (u64 row = 0; row < 8; ++row) {
        const i128 where =
            ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
        result |= (Truths >> row & 1) != 0 ? where : 0;
    }
    return result;
}

i128 extended(const Arguments& x, i128 bits) {
    return bits == 0 ? 0 : Type{"", "", static_cast<int>(bits), x.type->kind}.wrap(x.values[0]);
}

void add_counts(Table& t) {
    const Types words{&kS32, &kU32, &kS64, &kU64};
    t.start("count");
    const auto intrinsic = [&](std::string_view stem, std::string_view signature, bool is_in_ptx,
                               Meaning meaning) {
        t.add(stem, kWords, signature, formatted("__{}($a)", stem),
              is_in_ptx ? formatted("{}.b$w $r, $a;", stem) : "", meaning)[1]
            .cpp = formatted("__{}ll($a)", stem);
    };
    intrinsic("popc", "i:T", true, CULIMIT_MEANS(std::popcount(as_word(a))));
    intrinsic("clz", "i:T", true, CULIMIT_MEANS(x.type->bits - 1 - highest_bit(a)));
    intrinsic("ffs", "i:T", false, CULIMIT_MEANS(highest_bit(a & -a) + 1));
    intrinsic("brev", "T:T", true, reversed_bits);
    t.add("bfind", words, "i:T", "", "bfind.$t $r, $a;", CULIMIT_MEANS(highest_bit(a)));
    t.add("bfind_shift", words, "i:T", "", "bfind.shiftamt.$t $r, $a;",
          CULIMIT_MEANS(highest_bit(a) < 0 ? -1 : x.type->bits - 1 - highest_bit(a)));
    t.start("field");
    // The manual allows a position and a length of up to 255.
    t.add("bfe", words, "T:Tuu", "",
          "{ .reg .b32 s, n; and.b32 s, $b, 255; and.b32 n, $c, 255; bfe.$t $r, $a, s, n; }",
          extracted_field);
    t.add("bfi", kWords, "T:TTuu", "",
          "{ .reg .b32 s, n; and.b32 s, $c, 255; and.b32 n, $d, 255; bfi.b$w $r, $a, $b, s, n; }",
          inserted_field);
    t.start("bit_mask", 70);
    t.add("bmsk_wrap", {&kU32}, "T:TT", "", "bmsk.wrap.b32 $r, $a, $b;",
          CULIMIT_MEANS(low_bits(b & 31) << (a & 31)));
    t.add("bmsk", {&kU32}, "T:TT", "", "bmsk.clamp.b32 $r, $a, $b;",
          CULIMIT_MEANS(low_bits(std::min<i128>(b, 32)) << std::min<i128>(a, 32)));
    t.add("szext_wrap", kBoth32, "T:Tu", "", "szext.wrap.$t $r, $a, $b;",
          CULIMIT_MEANS(extended(x, b & 31)));
    t.add("szext", kBoth32, "T:Tu", "", "szext.clamp.$t $r, $a, $b;",
          CULIMIT_MEANS(extended(x, std::min<i128>(b, 32))));
}

void add_moves(Table& t) {
    const Types word{&kU32};
    t.start("funnel");
    t.add("funnel_l", word, "T:TTT", "__funnelshift_l($a, $b, $c)",
          "shf.l.wrap.b32 $r, $a, $b, $c;", CULIMIT_MEANS((b << 32 | a) << (c & 31) >> 32));
    t.add("funnel_r", word, "T:TTT", "__funnelshift_r($a, $b, $c)",
          "shf.r.wrap.b32 $r, $a, $b, $c;", CULIMIT_MEANS((b << 32 | a) >> (c & 31)));
    t.add("funnel_lc", word, "T:TTT", "__funnelshift_lc($a, $b, $c)",
          "shf.l.clamp.b32 $r, $a, $b, $c;",
          CULIMIT_MEANS((b << 32 | a) << std::min<i128>(c, 32) >> 32));
    t.add("funnel_rc", word, "T:TTT", "__funnelshift_rc($a, $b, $c)",
          "shf.r.clamp.b32 $r, $a, $b, $c;", CULIMIT_MEANS((b << 32 | a) >> std::min<i128>(c, 32)));
    t.add("rotate", {&kU8, &kU16, &kU32, &kU64}, "T:Tu", "$a << ($b & $m) | $a >> (-$b & $m)", "",
          CULIMIT_MEANS(a << b % x.type->bits | a >> (x.type->bits - b % x.type->bits)));
    t.start("permute");
    t.add("byte_perm", word, "T:TTT", "__byte_perm($a, $b, $c)", "",
          CULIMIT_MEANS(permuted(x, c & 0x7777)));
    t.add("prmt", word, "T:TTT", "", "prmt.b32 $r, $a, $b, $c;", CULIMIT_MEANS(permuted(x, c)));
    for (const auto& [mode, meaning] : {std::pair("f4e", &permuted_in_mode<0x6543'5432'4321'3210>),
                                        {"b4e", permuted_in_mode<0x0123'7012'6701'5670>},
                                        {"rc8", permuted_in_mode<0x3333'2222'1111'0000>},
                                        {"ecl", permuted_in_mode<0x3333'3222'3211'3210>},
                                        {"ecr", permuted_in_mode<0x3210'2210'1110'0000>},
                                        {"rc16", permuted_in_mode<0x3232'1010'3232'1010>}}) {
        t.add(formatted("prmt_{}", mode), word, "T:TTT", "",
              formatted("prmt.b32.{} $r, $a, $b, $c;", mode), meaning);
    }
    t.start("lop3");
    for (const auto& [truths, meaning] : {std::pair(0xe8, &looked_up<0xe8>),
                                          {0xca, looked_up<0xca>},
                                          {0x96, looked_up<0x96>},
                                          {0x1b, looked_up<0x1b>},
                                          {0x45, looked_up<0x45>}}) {
        t.add(formatted("lop3_{:x}", truths), word, "T:TTT", "",
              formatted("lop3.b32 $r, $a, $b, $c, {};", truths), meaning);
    }
}

} // namespace

void add_bit_operations(Table& table) {
    add_counts(table);
    add_moves(table);
}

} // namespace culimit::compiler
