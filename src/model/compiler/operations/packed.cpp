// Operations on the bytes and halves of a word, and PTX's video instructions.
#include "model/compiler/operations/table.h"

namespace culimit::compiler {
namespace {

// In the spellings $n is the number of elements, and $s is "s" or "u".
void add_elementwise(Table& t, std::string_view stem, const Types& elements,
                     std::string_view signature, std::string_view cpp, std::string_view ptx,
                     Meaning meaning) {
    for (const Type* const element : elements) {
        const auto spelt = [&](std::string_view text) {
            return replaced(replaced(std::string(text), "$n", std::to_string(32 / element->bits)),
                            "$s", element->is_signed() ? "s" : "u");
        };
        Operation& made = t.add(stem, {&kU32}, signature, spelt(cpp), spelt(ptx), meaning).front();
        made.name = formatted("{}.{}x{}", stem, element->name, 32 / element->bits);
        made.element = element;
    }
}

// Of `count` parts of a with as many bytes of b, from its byte `first` on.
i128 dot_product(const Arguments& x, int count, int first) {
    const Type& part = integer_type(32 / count, x.type->is_signed());
    const Type& byte = x.type->is_signed() ? kS8 : kU8;
    i128 sum = x.values[2];
    for (int at = 0; at < count; ++at) {
        sum +=
            part.wrap(x.values[0] >> at * part.bits) * byte.wrap(x.values[1] >> (first + at) * 8);
    }
    return sum;
}

template <const Type& Part> i128 packed_with_saturation(const Arguments& x) {
    const auto part = [&](std::size_t at) { return Part.bits_of(Part.saturate(x.values.at(at))); };
    return static_cast<i128>(part(0) << Part.bits | part(1)) | x.values[2] << 2 * Part.bits;
}

void add_simd(Table& t) {
    const Types all{&kS8, &kU8, &kS16, &kU16};
    const Types with_sign{&kS8, &kS16};
    t.start("simd");
    t.common.needs_registers = true;
    const auto video = [&](std::string_view stem, const Types& elements, std::string_view intrinsic,
                           std::string_view instruction, std::string_view suffix, Meaning meaning) {
        add_elementwise(t, stem, elements, "T:TT", formatted("__v{}$n($a, $b)", intrinsic),
                        formatted("v{}$n.$s32.$s32.$s32{} $r, $a, $b, $a;", instruction, suffix),
                        meaning);
    };
    video("vadd", with_sign, "add", "add", "", CULIMIT_MEANS(a + b));
    video("vsub", with_sign, "sub", "sub", "", CULIMIT_MEANS(a - b));
    video("vadd_sat", all, "add$ss", "add", ".sat", CULIMIT_MEANS(x.type->saturate(a + b)));
    video("vsub_sat", all, "sub$ss", "sub", ".sat", CULIMIT_MEANS(x.type->saturate(a - b)));
    video("vabsdiff", all, "absdiff$s", "absdiff", "", CULIMIT_MEANS(std::max(a - b, b - a)));
    video("vmin", all, "min$s", "min", "", CULIMIT_MEANS(std::min(a, b)));
    video("vmax", all, "max$s", "max", "", CULIMIT_MEANS(std::max(a, b)));
    video("vavg", all, "avg$s", "avrg", "", CULIMIT_MEANS((a + b + (a + b >= 0 ? 1 : 0)) >> 1));
    add_elementwise(t, "vset_lt", all, "T:TT", "__vsetlt$s$n($a, $b)",
                    "vset$n.$s32.$s32.lt $r, $a, $b, $a;", CULIMIT_MEANS(a < b));
    add_elementwise(t, "vmask_ge", all, "T:TT", "__vcmpge$s$n($a, $b)", "",
                    CULIMIT_MEANS(a >= b ? -1 : 0));
    add_elementwise(t, "vmask_eq", with_sign, "T:TT", "__vcmpeq$n($a, $b)", "",
                    CULIMIT_MEANS(a == b ? -1 : 0));
    add_elementwise(t, "vneg", with_sign, "T:T", "__vneg$n($a)", "", CULIMIT_MEANS(-a));
    add_elementwise(t, "vabs", with_sign, "T:T", "__vabs$n($a)", "",
                    CULIMIT_MEANS(std::max(a, -a)));
    add_elementwise(t, "vabs_sat", with_sign, "T:T", "__vabsss$n($a)", "",
                    CULIMIT_MEANS(x.type->saturate(std::max(a, -a))));
    t.start("pairs", 90);
    t.common.needs_registers = true;
    const Types halves{&kS16, &kU16};
    add_elementwise(t, "add", {&kS16}, "T:TT", "", "add.s16x2 $r, $a, $b;", CULIMIT_MEANS(a + b));
    add_elementwise(t, "min", halves, "T:TT", "", "min.$s16x2 $r, $a, $b;",
                    CULIMIT_MEANS(std::min(a, b)));
    add_elementwise(t, "max", halves, "T:TT", "", "max.$s16x2 $r, $a, $b;",
                    CULIMIT_MEANS(std::max(a, b)));
    add_elementwise(t, "max_relu", {&kS16}, "T:TT", "__vimax_s16x2_relu($a, $b)",
                    "max.relu.s16x2 $r, $a, $b;", CULIMIT_MEANS(std::max<i128>({a, b, 0})));
    add_elementwise(t, "min3", halves, "T:TTT", "__vimin3_$s16x2($a, $b, $c)", "",
                    CULIMIT_MEANS(std::min({a, b, c})));
    add_elementwise(t, "add_max", halves, "T:TTT", "__viaddmax_$s16x2($a, $b, $c)", "",
                    CULIMIT_MEANS(std::max(x.type->wrap(a + b), c)));
}

void add_video(Table& t) {
    t.start("video");
    t.common.needs_registers = true;
    t.add("vadd_sat", kBoth32, "T:TT", "", "vadd.$t.$t.$t.sat $r, $a, $b;",
          CULIMIT_MEANS(x.type->saturate(a + b)));
    t.add("vsub_sat", kBoth32, "T:TT", "", "vsub.$t.$t.$t.sat $r, $a, $b;",
          CULIMIT_MEANS(x.type->saturate(a - b)));
    t.add("vabsdiff", kBoth32, "T:TT", "", "vabsdiff.$t.$t.$t $r, $a, $b;",
          CULIMIT_MEANS(std::max(a - b, b - a)));
    t.add("vmin_add", kBoth32, "T:TTT", "", "vmin.$t.$t.$t.add $r, $a, $b, $c;",
          CULIMIT_MEANS(std::min(a, b) + c));
    t.add("vmax_min", kBoth32, "T:TTT", "", "vmax.$t.$t.$t.min $r, $a, $b, $c;",
          CULIMIT_MEANS(std::min(std::max(a, b), c)));
    t.add("vsub_parts", {&kS32}, "T:TT", "", "vsub.s32.s32.u32 $r, $a.h1, $b.b2;",
          CULIMIT_MEANS((a >> 16) - kU8.wrap(b >> 16)));
    t.add("vshr", kBoth32, "T:Tu", "", "vshr.$t.$t.u32.clamp $r, $a, $b;",
          CULIMIT_MEANS(a >> std::min<i128>(b, 32)));
    t.add("vmad", kBoth32, "T:TTT", "", "vmad.$t.$t.$t $r, $a, $b, $c;", CULIMIT_MEANS(a * b + c));
    t.start("dot", 61);
    t.add("dp4a", kBoth32, "T:TTT", "__dp4a($a, $b, $c)", "dp4a.$t.$t $r, $a, $b, $c;",
          CULIMIT_MEANS(dot_product(x, 4, 0)));
    t.add("dp2a_lo", kBoth32, "T:TTT", "__dp2a_lo($a, $b, $c)", "dp2a.lo.$t.$t $r, $a, $b, $c;",
          CULIMIT_MEANS(dot_product(x, 2, 0)));
    t.add("dp2a_hi", kBoth32, "T:TTT", "__dp2a_hi($a, $b, $c)", "dp2a.hi.$t.$t $r, $a, $b, $c;",
          CULIMIT_MEANS(dot_product(x, 2, 2)));
    t.start("pack", 75);
    t.add("pack_s16", {&kS32}, "u:TT", "", "cvt.pack.sat.s16.s32 $r, $a, $b;",
          packed_with_saturation<kS16>);
    t.add("pack_u16", {&kS32}, "u:TT", "", "cvt.pack.sat.u16.s32 $r, $a, $b;",
          packed_with_saturation<kU16>);
    t.add("pack_s8", {&kS32}, "u:TTu", "", "cvt.pack.sat.s8.s32.b32 $r, $a, $b, $c;",
          packed_with_saturation<kS8>);
    t.add("pack_u8", {&kS32}, "u:TTu", "", "cvt.pack.sat.u8.s32.b32 $r, $a, $b, $c;",
          packed_with_saturation<kU8>);
}

} // namespace

void add_packed_operations(Table& table) {
    add_simd(table);
    add_video(table);
}

} // namespace culimit::compiler
