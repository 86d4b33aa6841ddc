// CUDA's intrinsics for the host's compiler, written from their manual and apart from culimit's table.
// It comes before a unit of programs, which is built with UBSan. It has only C's headers, to be quick.
#include <fenv.h>
#include <string.h>
#include <ucontext.h>

#define __device__
#define __global__
#define __shared__ static
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;

static struct { u32 x; } threadIdx, blockDim{128};

// Threads that wait for each other are fibers, which take turns.
static ucontext_t scheduler, fibers[128];
static void __syncthreads() { swapcontext(&fibers[threadIdx.x], &scheduler); }

static void run_threads(void (*kernel)(), bool waits) {
    static char stacks[128][1 << 16];
    static void (*running)();
    static bool has_ended;
    running = kernel;
    for (u32 at = 0; at < 128 && waits; ++at) {
        getcontext(&fibers[at]);
        fibers[at].uc_stack = {stacks[at], 0, sizeof stacks[at]};
        fibers[at].uc_link = &scheduler;
        makecontext(&fibers[at], [] { running(), has_ended = true; }, 0);
    }
    for (has_ended = false; !has_ended; has_ended |= !waits) {
        for (threadIdx.x = 0; threadIdx.x < 128; ++threadIdx.x) {
            waits ? void(swapcontext(&scheduler, &fibers[threadIdx.x])) : kernel();
        }
    }
}

struct Warp {
    u64 lanes[32];
    u32 own;
    explicit Warp(u64 value) : own(threadIdx.x % 32) {
        static u64 all[128];
        all[threadIdx.x] = value;
        __syncthreads();
        memcpy(lanes, all + threadIdx.x - own, sizeof lanes);
        __syncthreads();
    }
    u64 at(u32 lane) const { return lanes[lane < 32 ? lane : own]; }
};
template <class T> T __shfl_sync(u32, T a, u32 lane) { return Warp(a).at(lane); }
template <class T> T __shfl_up_sync(u32, T a, u32 by) { return Warp(a).at(threadIdx.x % 32 - by); }
template <class T> T __shfl_down_sync(u32, T a, u32 by) { return Warp(a).at(threadIdx.x % 32 + by); }
template <class T> T __shfl_xor_sync(u32, T a, u32 by) { return Warp(a).at(threadIdx.x % 32 ^ by); }
static u32 lanes_equal(u64 own, u64 wanted) { Warp warp(own); u32 mask = 0; for (u32 at = 0; at < 32; ++at) mask |= u32(warp.lanes[at] == wanted) << at; return mask; }
static u32 __ballot_sync(u32, bool a) { return lanes_equal(a, 1); }
static bool __all_sync(u32, bool a) { return lanes_equal(a, 1) == ~0u; }
static bool __any_sync(u32, bool a) { return lanes_equal(a, 1) != 0; }
static u32 __match_any_sync(u32, u64 a) { return lanes_equal(a, a); }
#define REDUCE(name, step) template <class T> T __reduce_##name##_sync(u32, T own) { Warp warp(own); T a = warp.lanes[0]; for (u32 at = 1; at < 32; ++at) { T b = warp.lanes[at]; a = step; } return a; }

template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a < b ? b : a; }
template <class T> T clamped(i64 a) { const bool is_signed = T(-1) < 0; const i64 most = (1ll << (8 * sizeof(T) - is_signed)) - 1; return max(min(a, most), is_signed ? ~most : 0); }
REDUCE(add, u32(a) + b) REDUCE(min, min(a, b)) REDUCE(max, max(a, b)) REDUCE(and, a & b) REDUCE(or, a | b) REDUCE(xor, a ^ b)

static int abs(int a) { return a < 0 ? -a : a; }
static i64 llabs(i64 a) { return a < 0 ? -a : a; }
static int __mul24(int a, int b) { return i64((a << 8) >> 8) * ((b << 8) >> 8); }
static u32 __umul24(u32 a, u32 b) { return (a & 0xffffff) * (b & 0xffffff); }
static int __mulhi(i64 a, i64 b) { return a * b >> 32; }
static u32 __umulhi(u64 a, u64 b) { return a * b >> 32; }
static i64 __mul64hi(__int128 a, __int128 b) { return a * b >> 64; }
static u64 __umul64hi(unsigned __int128 a, unsigned __int128 b) { return a * b >> 64; }
static u32 __sad(i64 a, i64 b, u32 c) { return llabs(a - b) + c; }
static u32 __usad(i64 a, i64 b, u32 c) { return llabs(a - b) + c; }
static int __rhadd(i64 a, i64 b) { return (a + b + 1) >> 1; }
static u32 __uhadd(u64 a, u64 b) { return (a + b) / 2; }
static int __vimin_s32_relu(int a, int b) { return max(min(a, b), 0); }
static int __vimax_s32_relu(int a, int b) { return max(max(a, b), 0); }
static int __popc(u32 a) { return __builtin_popcount(a); }
static int __popcll(u64 a) { return __builtin_popcountll(a); }
static int __clz(u32 a) { return a ? __builtin_clz(a) : 32; }
static int __clzll(u64 a) { return a ? __builtin_clzll(a) : 64; }
static int __ffs(u32 a) { return __builtin_ffs(a); }
static int __ffsll(u64 a) { return __builtin_ffsll(a); }
static u64 __brevll(u64 a) { u64 r = 0; for (int at = 0; at < 64; ++at) r |= (a >> at & 1) << (63 - at); return r; }
static u32 __brev(u32 a) { return __brevll(a) >> 32; }
static u32 __funnelshift_lc(u32 a, u64 b, u32 c) { return (b << 32 | a) << min(c, 32u) >> 32; }
static u32 __funnelshift_rc(u32 a, u64 b, u32 c) { return (b << 32 | a) >> min(c, 32u); }
static u32 __funnelshift_l(u32 a, u32 b, u32 c) { return __funnelshift_lc(a, b, c % 32); }
static u32 __funnelshift_r(u32 a, u32 b, u32 c) { return __funnelshift_rc(a, b, c % 32); }
static u32 __byte_perm(u32 a, u64 b, u32 c) { u32 r = 0; for (int at = 0; at < 4; ++at) r |= ((b << 32 | a) >> 8 * (c >> 4 * at & 7) & 255) << 8 * at; return r; }

template <class T> u32 dot(T a, T b, T c, int parts, int first) {
    const auto part = [](T word, int at, int bits) { return T(u32(word) << (32 - bits - at * bits)) >> (32 - bits); };
    u32 sum = c;
    for (int at = 0; at < parts; ++at) sum += u32(part(a, at, 32 / parts)) * u32(part(b, first + at, 8));
    return sum;
}
template <class T> T __dp4a(T a, T b, T c) { return dot(a, b, c, 4, 0); }
template <class T> T __dp2a_lo(T a, T b, T c) { return dot(a, b, c, 2, 0); }
template <class T> T __dp2a_hi(T a, T b, T c) { return dot(a, b, c, 2, 2); }

#define PACKED(name, Element, result) static u32 name(u32 x, u32 y = 0, u32 z = 0) { using T = Element; u32 r = 0; \
    for (u32 at = 0; at < 32; at += 8 * sizeof(T)) { const i64 a = T(x >> at), b = T(y >> at), c = T(z >> at); r |= (u32(result) & ((1u << 8 * sizeof(T)) - 1)) << at; } return r; }
#define SIGNED(name, result) PACKED(name##2, short, result) PACKED(name##4, signed char, result)
#define UNSIGNED(name, result) PACKED(name##2, unsigned short, result) PACKED(name##4, unsigned char, result)
#define BOTH(name, end, result) SIGNED(name##s##end, result) UNSIGNED(name##u##end, result)
SIGNED(__vadd, a + b) SIGNED(__vsub, a - b) SIGNED(__vcmpeq, -(a == b)) SIGNED(__vneg, -a) SIGNED(__vabs, llabs(a)) SIGNED(__vabsss, clamped<T>(llabs(a)))
BOTH(__vadd, s, clamped<T>(a + b)) BOTH(__vsub, s, clamped<T>(a - b)) BOTH(__vabsdiff, , llabs(a - b)) BOTH(__vmin, , min(a, b)) BOTH(__vmax, , max(a, b))
BOTH(__vavg, , (a + b + (a + b < 0 ? -1 : 1)) / 2) BOTH(__vsetlt, , a < b) BOTH(__vcmpge, , -(a >= b))
PACKED(__vimax_s16x2_relu, short, max(max(a, b), 0ll))
PACKED(__vimin3_s16x2, short, min(min(a, b), c)) PACKED(__vimin3_u16x2, unsigned short, min(min(a, b), c))
PACKED(__viaddmax_s16x2, short, max<i64>(T(a + b), c)) PACKED(__viaddmax_u16x2, unsigned short, max<i64>(T(a + b), c))

static float __uint_as_float(u32 a) { return __builtin_bit_cast(float, a); }
static u32 __float_as_uint(float a) { return __builtin_bit_cast(u32, a); }
static double __longlong_as_double(u64 a) { return __builtin_bit_cast(double, a); }
static i64 __double_as_longlong(double a) { return __builtin_bit_cast(i64, a); }
static float __saturatef(float a) { return a >= 1 ? 1 : a > 0 ? a : 0; }
#define isnan __builtin_isnan
#define isfinite __builtin_isfinite
#define OF_BOTH(name) template <class T> T name(T a) { return __builtin_##name(a); }
OF_BOTH(fabs) OF_BOTH(rint) OF_BOTH(trunc) OF_BOTH(floor) OF_BOTH(ceil)
template <class T> T fmin(T a, T b) { return a != a ? b : b != b ? a : min(a, b); }
template <class T> T fmax(T a, T b) { return a != a ? b : b != b ? a : max(a, b); }

#define IN_MODE(name, mode, To, From, result) static To name(From a, From b = 0, From c = 0) { fesetround(mode); volatile To r = result; fesetround(FE_TONEAREST); return r; }
#define ROUNDED(name, ...) IN_MODE(name##_rn, FE_TONEAREST, __VA_ARGS__) IN_MODE(name##_rz, FE_TOWARDZERO, __VA_ARGS__) IN_MODE(name##_rd, FE_DOWNWARD, __VA_ARGS__) IN_MODE(name##_ru, FE_UPWARD, __VA_ARGS__)
#define ARITHMETIC(name, result) ROUNDED(__f##name, float, float, result) ROUNDED(__d##name, double, double, result)
ARITHMETIC(add, a + b) ARITHMETIC(sub, a - b) ARITHMETIC(mul, a * b) ARITHMETIC(div, a / b) ARITHMETIC(rcp, 1 / a) ARITHMETIC(sqrt, __builtin_sqrt(a))
ROUNDED(__fmaf, float, float, __builtin_fmaf(a, b, c)) ROUNDED(__fma, double, double, __builtin_fma(a, b, c))
ROUNDED(__float2int, int, float, __builtin_nearbyint(a)) ROUNDED(__double2int, int, double, __builtin_nearbyint(a)) ROUNDED(__double2float, float, double, a)
ROUNDED(__int2float, float, int, a) ROUNDED(__uint2float, float, u32, (long double)a) ROUNDED(__ll2float, float, i64, a) ROUNDED(__ull2float, float, u64, (long double)a)
ROUNDED(__ll2double, double, i64, a) ROUNDED(__ull2double, double, u64, (long double)a)

template <class... Parameters> static void run_program(void (*kernel)(Parameters...), void** arguments, bool waits) {
    static void (*called)(Parameters...);
    static void** given;
    called = kernel, given = arguments;
    run_threads([] { void** next = given; struct Call { Call(Parameters... all) { called(all...); } }; Call{*static_cast<Parameters*>(*next++)...}; }, waits);
}
