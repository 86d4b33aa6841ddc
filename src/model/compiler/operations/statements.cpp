// Inputs and outputs, control flow, memory, and the operations of a whole warp.
#include "model/compiler/operations/table.h"

#include <cstring>

namespace culimit::compiler {
namespace {

constexpr u64 kWarp = 32;

// In the spellings of inputs and outputs, $@ is the offset of the value's slot.
void add_ends(Table& t) {
    const auto add = [&](Form form, std::string_view stem, std::string_view signature,
                         std::string_view cpp, std::string_view ptx,
                         std::string_view of_predicate) {
        t.start(stem);
        t.common.form = form;
        t.common.needs_registers = form == Form::output;
        for (const Types& types : {kUpTo64, kReals, kHalves, {&kE4m3x2, &kE5m2x2}}) {
            t.add(stem, types, signature, cpp, ptx, CULIMIT_MEANS(a));
        }
        t.add(stem, {&kPred}, signature, cpp, of_predicate, CULIMIT_MEANS(a));
    };
    add(Form::input, "input", "T:T", "*($T*)(data + $@)", "ld.global.b$w $r, [data + $@];",
        "{ .reg .b16 t; ld.global.u8 t, [data + $@]; setp.ne.u16 $r, t, 0; }");
    add(Form::parameter, "parameter", "T:T", "$@", "mov.b$w $r, $@;", "setp.ne.u16 $r, $@, 0;");
    add(Form::output, "output", "-:T", "*($T*)(data + $@) = $a;", "st.global.b$w [data + $@], $a;",
        "{ .reg .b16 t; selp.u16 t, 1, 0, $a; st.global.u8 [data + $@], t; }");
    t.start("thread");
    t.common.form = Form::thread;
    t.add("thread", {&kU32}, "T:", "threadIdx.x", "mov.u32 $r, %%tid.x;", CULIMIT_MEANS(x.thread));
    t.add("lane", {&kU32}, "T:", "threadIdx.x % 32", "mov.u32 $r, %%laneid;",
          CULIMIT_MEANS(x.thread % kWarp));
    t.add("block_size", {&kU32}, "T:", "blockDim.x", "mov.u32 $r, %%ntid.x;",
          [](const Arguments& /*x*/) -> i128 { return kThreads; });
    // The value stays as it is, and the compiler cannot tell. A workaround often needs that.
    t.start("hide");
    t.add("hide", kSigned, "T:T", "$a ^ ($1 - 1)",
          "{ .reg .b32 z; .reg .b$w n; sub.u32 z, $1, 1; cvt.u$w.u32 n, z; xor.b$w $r, $a, n; }",
          CULIMIT_MEANS(a));
}

// The printer closes each block, and gives each loop its second exit. A loop's first operand says
// how many turns it makes.
void add_control(Table& t) {
    t.start("control");
    t.common.form = Form::variable;
    for (const Types& types : {kSigned, kReals}) {
        t.add("variable", types, "T:T", "$a", "mov.b$w $r, $a;", CULIMIT_MEANS(a));
    }
    t.common.form = Form::assignment;
    for (const Types& types : {kSigned, kReals}) {
        t.add("set", types, "-:TT", "$v = $b;", "mov.b$w $a, $b;", CULIMIT_MEANS(b));
        t.add("set_if", types, "-:TTp", "if ($c) $v = $b;", "@$c mov.b$w $a, $b;",
              CULIMIT_MEANS(c != 0 ? b : a));
    }
    t.common.form = Form::branch;
    t.add("if", {&kNone}, "-:p", "if ($a) {", "@!$a bra $r_end;", CULIMIT_MEANS(a));
    t.common.form = Form::loop_exit;
    t.add("break_if", {&kNone}, "-:p", "if ($a) break;", "@$a bra $l_end;", CULIMIT_MEANS(a));
    t.common.form = Form::end;
    t.add("end", {&kNone}, "-:", "}", "$l_end:", nullptr);
    t.common.form = Form::loop;
    const std::string start = ".reg .b$w $r_last; .reg .pred $r_done; ";
    t.common.ptx_step = "add.s$w $r, $r, 1; bra $r_top;";
    t.add("loop", {&kU16, &kU32, &kU64}, "T:T",
          "for ($T $r = 0, $r_last = $a & 7; $r < $r_last; ++$r) {",
          start + "and.b$w $r_last, $a, 7; mov.b$w $r, 0; $r_top: setp.ge.$t $r_done, $r, $r_last; "
                  "@$r_done bra $r_end;",
          CULIMIT_MEANS(x.turn));
    t.common.ptx_step = "add.s$w $r, $r, 1; setp.ne.s$w $r_done, $r, $r_last; @$r_done bra $r_top;";
    t.add("loop_from", {&kU16, &kU32, &kU64}, "T:TT",
          "for ($T $r = $b, $r_last = $b + ($a & 7); $r != $r_last; ++$r) {",
          start + "and.b$w $r_last, $a, 7; setp.eq.s$w $r_done, $r_last, 0; mov.b$w $r, $b; "
                  "add.s$w $r_last, $r_last, $r; @$r_done bra $r_end; $r_top:",
          CULIMIT_MEANS(b + x.turn));
    t.common.ptx_step = "sub.s$w $r, $r, 1; setp.gt.s$w $r_done, $r, 0; @$r_done bra $r_top;";
    t.add("loop_down", {&kS16, &kS32, &kS64}, "T:T", "for ($T $r = $a & 7; $r > 0; --$r) {",
          start + "and.b$w $r, $a, 7; setp.le.$t $r_done, $r, 0; @$r_done bra $r_end; $r_top:",
          CULIMIT_MEANS((a & kMostTurns) - x.turn));
    t.add("loop_by_3", {&kS32}, "T:Th",
          "for (int $r = $b, $r_last = $b + 3 * ($a & 7); $r < $r_last; $r += 3) {", "",
          CULIMIT_MEANS(b + 3 * x.turn));
}

// The first operand is an index into the thread's own bytes. Its mask is hidden from the compiler,
// so that a wrong value cannot lead out of bounds. A negative way counts from the end.
template <int Way> u8* element_of(const Arguments& x, u64 thread) {
    const auto size = static_cast<u64>(x.type->bits / 8);
    const auto index = static_cast<u64>(x.values[0]) % (kOwnBytes / size);
    return x.memory + thread * kOwnBytes +
           (Way > 0 ? index * size : kOwnBytes - size - index * size);
}

template <int Way> i128 loaded(const Arguments& x, u64 thread) {
    i128 value = 0;
    std::memcpy(&value, element_of<Way>(x, thread), static_cast<u64>(x.type->bits / 8));
    return x.type->wrap(value);
}

template <int Way> i128 stored(const Arguments& x) {
    std::memcpy(element_of<Way>(x, x.thread), &x.values[1], static_cast<u64>(x.type->bits / 8));
    return 0;
}

struct Access {
    std::string_view name;
    Space space;
    const Type* index;
    bool is_backward;
};

// What works out the address, which PTX leaves in `p`.
std::pair<std::string, std::string> address_of(const Access& access, std::string_view base,
                                               int size) {
    const int count = static_cast<int>(kOwnBytes) / size;
    const std::string masked = formatted("($a & ({} * $k - 1))", count);
    const std::string start = formatted(".reg .b32 m; .reg .b{} p; mad.lo.s32 m, $k, {}, -1; ",
                                        access.space == Space::global ? 64 : 32, count);
    const std::string rest =
        access.index == &kU64 ? "cvt.u64.u32 p, m; and.b64 p, p, $a; mad.lo.s64 p, p, {0}, {1};"
        : access.is_backward  ? "and.b32 m, m, $a; not.b32 m, m; mad.wide.s32 p, m, {0}, {1}; "
                                "add.s64 p, p, 32;"
        : access.space == Space::global ? "and.b32 m, m, $a; mad.wide.u32 p, m, {0}, {1};"
                                        : "and.b32 m, m, $a; mad.lo.s32 p, m, {0}, {1};";
    return {access.is_backward ? formatted("{} + 32 + {} * ~(int){}", base, size, masked)
                               : formatted("{} + {} * {}", base, size, masked),
            start + replaced(replaced(rest, "{0}", std::to_string(size)), "{1}", base)};
}

void add_accesses(Table& t, const Access& access) {
    const std::string_view space =
        std::array{"", "local", "shared", "global"}.at(static_cast<std::size_t>(access.space));
    // Each form has the registers that it moves, and what joins them into the value.
    struct Width {
        std::string_view suffix;
        const Type* type;
        std::string_view ptx_type;
        std::string_view parts;
    };
    for (const auto& [suffix, type, ptx_type, parts] :
         {Width{"", &kS8, "s8"}, Width{"", &kU8, "u8"}, Width{"", &kS16, "s16"},
          Width{"", &kU16, "u16"}, Width{"", &kU32, "u32"}, Width{"", &kU64, "u64"},
          Width{"", &kU128, ""}, Width{"_v2", &kU32, "v2.b16", "{h0, h1}"},
          Width{"_v2", &kU64, "v2.b32", "{w0, w1}"},
          Width{"_v4", &kU64, "v4.b16", "{h0, h1, h2, h3}"}}) {
        const int size = type->bits / 8;
        const auto [place, address] = address_of(access, formatted("own_{}", space), size);
        const std::string start =
            parts.empty() ? "{ " + address : "{ .reg .b16 h<4>; .reg .b32 w<2>; " + address;
        // A narrow value is widened as it is loaded.
        const std::string_view signature = size < 4 ? "i:Oi" : "T:OT";
        t.start(space);
        t.common.space = access.space;
        t.common.needs_registers = true;
        t.other = access.index;
        t.common.form = Form::load;
        t.add(formatted("load_{}{}", access.name, suffix), {type}, signature.substr(0, 3),
              parts.empty() ? formatted("get<$T>({})", place) : "",
              parts.empty() ? formatted("{} ld.{}.{} $r, [p]; }}", start, space, ptx_type)
                            : formatted("{0} ld.{1}.{2} {3}, [p]; mov.b$w $r, {3}; }}", start,
                                        space, ptx_type, parts),
              access.is_backward ? Meaning(CULIMIT_MEANS(loaded<-1>(x, x.thread)))
                                 : Meaning(CULIMIT_MEANS(loaded<1>(x, x.thread))));
        t.common.form = Form::store;
        t.add(formatted("store_{}{}", access.name, suffix),
              type->is_signed() ? Types{} : Types{type}, "-" + std::string(signature.substr(1)),
              parts.empty() ? formatted("put<$T>({}, $b);", place) : "",
              parts.empty() ? formatted("{} st.{}.{} [p], $b; }}", start, space, ptx_type)
                            : formatted("{0} mov.b$w {3}, $b; st.{1}.{2} [p], {3}; }}", start,
                                        space, ptx_type, parts),
              access.is_backward ? stored<-1> : stored<1>);
        if (access.space == Space::shared && parts.empty()) {
            const auto [far_place, far_address] = address_of(access, "far", size);
            t.common.form = Form::collective;
            t.add("load_other", {type}, size < 4 ? "i:uu" : "T:uu",
                  formatted("{{ char* far = all_shared + $b % {} * 32; __syncthreads(); "
                            "$r = get<$T>({}); __syncthreads(); }}",
                            kThreads, far_place),
                  formatted("{{ .reg .b32 far; mad.lo.s32 far, $1, {}, -1; and.b32 far, far, $b; "
                            "mad.lo.s32 far, far, 32, all_shared; {} bar.sync 0; "
                            "ld.shared.{} $r, [p]; bar.sync 0; }}",
                            kThreads, far_address, ptx_type),
                  CULIMIT_MEANS(loaded<1>(x, static_cast<u64>(b) % kThreads)));
        }
    }
}

// The first operand of another lane, or the thread's own where there is no such lane.
i128 of_lane(const Arguments& x, i128 lane) {
    const u64 own = x.thread % kWarp;
    return x.type->wrap(
        x.firsts[x.thread - own + (lane >= 0 && lane < kWarp ? static_cast<u64>(lane) : own)]);
}

i128 over_warp(const Arguments& x, i128 (*combine)(i128 so_far, i128 value)) {
    i128 result = of_lane(x, 0);
    for (u64 lane = 1; lane < kWarp; ++lane) {
        result = combine(result, of_lane(x, lane));
    }
    return result;
}

i128 lanes_with(const Arguments& x, i128 value) {
    i128 mask = 0;
    for (u64 lane = 0; lane < kWarp; ++lane) {
        mask |= i128{of_lane(x, lane) == value ? 1 : 0} << lane;
    }
    return mask;
}

void add_warp(Table& t) {
    t.start("shuffle");
    t.common.form = Form::collective;
    const auto shuffle = [&](std::string_view cpp, std::string_view ptx, Meaning meaning) {
        t.add(formatted("shuffle_{}", ptx), kWords, "T:Tu",
              formatted("__shfl{}_sync(~0u, $a, $b & 31)", cpp),
              formatted("{{ .reg .b32 n; and.b32 n, $b, 31; shfl.sync.{}.b32 $r, $a, n, {}, -1; }}",
                        ptx, ptx == "up" ? 0 : 31),
              meaning)[1]
            .ptx.clear();
    };
    shuffle("", "idx", CULIMIT_MEANS(of_lane(x, b & 31)));
    shuffle("_up", "up", CULIMIT_MEANS(of_lane(x, x.thread % kWarp - (b & 31))));
    shuffle("_down", "down", CULIMIT_MEANS(of_lane(x, x.thread % kWarp + (b & 31))));
    shuffle("_xor", "bfly", CULIMIT_MEANS(of_lane(x, (x.thread ^ b) & 31)));
    t.common.family = "vote";
    t.add("ballot", {&kPred}, "u:T", "__ballot_sync(~0u, $a)", "vote.sync.ballot.b32 $r, $a, -1;",
          CULIMIT_MEANS(lanes_with(x, 1)));
    t.add("all", {&kPred}, "T:T", "__all_sync(~0u, $a)", "vote.sync.all.pred $r, $a, -1;",
          CULIMIT_MEANS(lanes_with(x, 0) == 0));
    t.add("any", {&kPred}, "T:T", "__any_sync(~0u, $a)", "vote.sync.any.pred $r, $a, -1;",
          CULIMIT_MEANS(lanes_with(x, 1) != 0));
    t.common.architecture = 70;
    t.add("match", kWords, "u:T", "__match_any_sync(~0u, $a)", "match.any.sync.b$w $r, $a, -1;",
          CULIMIT_MEANS(lanes_with(x, a)));
    t.common.family = "reduce";
    t.common.architecture = 80;
#define CULIMIT_REDUCES(name, types, ptx_type, ...)                            \
    t.add("reduce_" name, types, "T:T", "__reduce_" name "_sync(~0u, $a)",     \
          "redux.sync." name ptx_type " $r, $a, -1;", [](const Arguments& x) { \
              return over_warp(x, [](i128 a, i128 b) { return __VA_ARGS__; }); \
          })
    CULIMIT_REDUCES("add", kBoth32, ".$t", a + b);
    CULIMIT_REDUCES("min", kBoth32, ".$t", std::min(a, b));
    CULIMIT_REDUCES("max", kBoth32, ".$t", std::max(a, b));
    CULIMIT_REDUCES("and", {&kU32}, ".b32", a & b);
    CULIMIT_REDUCES("or", {&kU32}, ".b32", a | b);
    CULIMIT_REDUCES("xor", {&kU32}, ".b32", a ^ b);
#undef CULIMIT_REDUCES
}

} // namespace

void add_statements(Table& table) {
    add_ends(table);
    add_control(table);
    for (const Access& access :
         {Access{"local", Space::local, &kU32}, Access{"shared", Space::shared, &kU32},
          Access{"global", Space::global, &kU32}, Access{"global64", Space::global, &kU64},
          Access{"global_back", Space::global, &kU32, true}}) {
        add_accesses(table, access);
    }
    add_warp(table);
}

} // namespace culimit::compiler
