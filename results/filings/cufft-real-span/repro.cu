// cufftExecR2C: wrong results once the input or the output of a real transform spans 2^32 elements
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcufft
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
// The test itself is at the end, under "What the case did".
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cufftXt.h>

using u32 = uint32_t;
using u64 = uint64_t;
using i64 = int64_t;
constexpr u64 kNoIndex = ~u64{0};

struct Divider { u64 divisor; __host__ __device__ Divider(u64 value = 1) : divisor(value) {} };
__host__ __device__ u64 quotient(u64 x, Divider by) { return x / by.divisor; }
__host__ __device__ u64 residue(u64 x, Divider by) { return x % by.divisor; }
__host__ __device__ u64 take_multiples(u64& x, Divider of) { const u64 count = x / of.divisor; x %= of.divisor; return count; }
__host__ __device__ u64 high_product(u64 x, u64 y) { return (unsigned __int128)x * y >> 64; }
__host__ __device__ double magnitude_of(double x) { return fabs(x); }
__host__ __device__ double cos_pi(double x) { return cospi(x); }

// An element of a batch of matrices, or one part of a complex one.

struct Cell {
    // Otherwise it is in a gap between runs.
    bool inside;
    u64 row;
    u64 column;
    u64 batch;
    bool imaginary;
};

// A call that only prepares the test, and one that is under test.
#define SETUP(call) if (int status = (call)) printf("error %d from %s\n", status, #call), exit(2)
#define TEST(call) if (int status = (call)) return printf("  error %d from %s\n", status, #call), false

// FOR_EACH runs statements on the GPU, for each `cell`: row i and column j of each matrix b.
template <class Work> __global__ void for_each(int64_t rows, int64_t columns, int64_t count, Work work) {
    for (int64_t at = blockIdx.x * blockDim.x + threadIdx.x; at < rows * columns * count; at += gridDim.x * blockDim.x)
        work(at % rows, at / rows % columns, at / rows / columns);
}
#define FOR_EACH(rows, columns, count, ...) \
    for_each<<<1024, 256>>>(rows, columns, count, [=] __device__(int64_t i, int64_t j, int64_t b) { \
        [[maybe_unused]] Cell cell{true, u64(i), u64(j), u64(b), false}; __VA_ARGS__; })

std::vector<void*> allocations;
template <class T> T* allocate(int64_t count, int64_t before = 0) {
    SETUP(cudaMalloc(&allocations.emplace_back(), (before + count) * sizeof(T)));
    SETUP(cudaMemset(allocations.back(), 0xff, (before + count) * sizeof(T))); // As a float, this is NaN.
    return (T*)allocations.back() + before;
}

__device__ unsigned long long wrong_elements;
__device__ void expect(const char* name, int64_t index, double actual, double expected, double tolerance = 0) {
    if (!(fabs(actual - expected) <= tolerance) && atomicAdd(&wrong_elements, 1) < 3)
        printf("  %s[%ld] is %.9g, and should be %.9g\n", name, index, actual, expected);
}

bool all_is_right() {
    unsigned long long wrong;
    SETUP(cudaGetLastError() | cudaMemcpyFromSymbol(&wrong, wrong_elements, sizeof wrong));
    for (; !allocations.empty(); allocations.pop_back()) SETUP(cudaFree(allocations.back()));
    printf(wrong ? "  %llu wrong\n" : "  all right\n", wrong);
    return wrong == 0;
}

// 0, 1, ... period - 1, 0, ... An odd period tells apart positions that are a power of two apart.

struct Periodic {
    Divider period;
    u64 phase = 0;
};

__host__ __device__ u64 periodic_at(const Periodic& sequence, u64 position) {
    return residue(position + sequence.phase, sequence.period);
}

// A hash with no collisions, at a power of two or anywhere else.

__host__ __device__ u64 scramble(u64 position) {
    const u64 product = position * 0x9e3779b97f4a7c15UL;
    return product ^ (product >> 32);
}

// A signal and its discrete Fourier transform that both have one magnitude throughout, so that
// every input counts in every output. With c of n's parity, by the reciprocity of quadratic Gauss
// sums:
//     x[t] = exp(i pi t (t + c) / n)        X[k] = sqrt(n) exp(i pi (n - (c - 2k)^2) / 4n)
// In several dimensions each is the product of one such factor for each. A real signal is the real
// part of x. Phases are reduced in integers, and so are exact at any size below 2^40.

// The quotient that doubles give is off by at most one.
__host__ __device__ u64 product_modulo(u64 left, u64 right, u64 modulus) {
    const double estimate =
        static_cast<double>(left) * static_cast<double>(right) / static_cast<double>(modulus);
    const u64 rest = left * right - static_cast<u64>(estimate) * modulus;
    return static_cast<i64>(rest) < 0 ? rest + modulus : rest >= modulus ? rest - modulus : rest;
}

// Each matrix is a signal, or its transform. A column is a line along the first dimension. Each of
// a batch has an amplitude and a c of its own.
struct Chirp {
    bool is_spectrum;
    bool has_real_signal;
    // Whether a real signal lies in a complex operand, as for a transform in place.
    bool holds_pairs;
    u64 lengths[3];
    double magnitude;
    Periodic amplitudes;
    u64 salt;
    // The error allowed, as a share of the amplitude.
    double tolerance;
};

__host__ __device__ double amplitude_at(const Chirp& values, const Cell& cell) {
    return values.magnitude * static_cast<double>(1 + periodic_at(values.amplitudes, cell.batch));
}

// One factor's phase, in units of pi / 4n.
__host__ __device__ u64 phase_in(const Chirp& values, u64 n, u64 at, u64 salt) {
    const u64 c = n % 2 + 2 * high_product(scramble(salt), n);
    const u64 distance = c > 2 * at ? c - 2 * at : 2 * at - c;
    return values.is_spectrum ? 9 * n - product_modulo(distance, distance, 8 * n)
                              : 4 * product_modulo(at, at + c, 2 * n);
}

// The real or imaginary part of x or X, with a magnitude of 1. With `mirrored`, that of X[-k].
__host__ __device__ double part_at(const Chirp& values, const Cell& cell, bool mirrored) {
    u64 total = 1;
    u64 phase = 0;
    u64 at = cell.row;
    u64 rest = cell.column;
    for (u64 axis = 0; axis < 3; ++axis) {
        const u64 n = axis == 0   ? values.lengths[0]
                      : axis == 1 ? values.lengths[1]
                                  : values.lengths[2];
        if (n > 1) {
            at = axis == 0 ? at : rest % n;
            rest = axis == 0 ? rest : rest / n;
            phase = phase * n + total * phase_in(values, n, mirrored && at != 0 ? n - at : at,
                                                 cell.batch + values.salt + (axis << 40));
            total *= n;
            phase -= phase >= 8 * total ? 8 * total : 0;
        }
    }
    const i64 shifted =
        static_cast<i64>(phase) - static_cast<i64>((cell.imaginary ? 6 : 4) * total);
    return -cos_pi(static_cast<double>(shifted) / static_cast<double>(4 * total));
}

__host__ __device__ Cell signal_cell(const Chirp& values, const Cell& cell) {
    const u64 row = 2 * cell.row + (cell.imaginary ? 1 : 0);
    return values.holds_pairs ? Cell{row < values.lengths[0], row, cell.column, cell.batch, false}
                              : cell;
}

__host__ __device__ double chirp_at(const Chirp& values, const Cell& stored) {
    const Cell cell = signal_cell(values, stored);
    // The spectrum of a real part is the mean of X[k] and the conjugate of X[-k].
    const u64 terms = values.is_spectrum && values.has_real_signal ? 2 : 1;
    double sum = 0;
    for (u64 term = 0; term < terms && cell.inside; ++term) {
        const double part = part_at(values, cell, term != 0);
        sum += term != 0 && cell.imaginary ? -part : part;
    }
    return amplitude_at(values, cell) * (terms == 2 ? sum / 2 : sum);
}

// A complex array is held as real and imaginary parts in turn.
#define FOR_EACH_PART(rows, columns, count, ...) \
    FOR_EACH(rows, columns, count, for (int part : {0, 1}) { cell.imaginary = part; __VA_ARGS__; })

// What the case did.
constexpr int64_t n = 4, inembed2 = 1, ostride = 1, onembed2 = 1;
constexpr int64_t right_istride = 1431655765, wrong_istride = 1431655767;

bool is_right(int64_t istride) {
    printf("istride = %ld:\n", istride);
    const int64_t inembed = n, onembed = n / 2 + 1, idist = istride * inembed * inembed2,
        odist = ostride * onembed * onembed2;
    const Chirp in_values{.has_real_signal = true, .lengths = {u64(n), 1, 1}, .magnitude = 1,
        .amplitudes = {.period = 3, .phase = 2}, .salt = 0x6ef823b2a11620dfUL,
        .tolerance = 4.76837158203125e-07};
    auto* in = allocate<float>((n - 1) * istride + 1);
    FOR_EACH(n, 1, 1, in[i * istride] = chirp_at(in_values, cell));
    auto* out = allocate<float>(2 * ((n / 2) * ostride + 1));
    cufftHandle plan{};
    long long lengths = {n}, input_lengths = {inembed}, output_lengths = {onembed};
    size_t workspace_bytes{};
    TEST(cufftCreate(&plan));
    TEST(cufftSetAutoAllocation(plan, 0));
    TEST(cufftMakePlanMany64(plan, 1, &lengths, &input_lengths, istride, idist, &output_lengths,
        ostride, odist, CUFFT_R2C, 1, &workspace_bytes));
    void* workspace = allocate<char>(workspace_bytes + 1);
    TEST(cufftSetWorkArea(plan, workspace));
    // The call under test.
    TEST(cufftExecR2C(plan, in, (cuComplex*)out));
    TEST(cudaDeviceSynchronize());

    const Chirp out_values{.is_spectrum = true, .has_real_signal = true, .lengths = {u64(n), 1, 1},
        .magnitude = sqrt(double(u64(n))), .amplitudes = {.period = 3, .phase = 2},
        .salt = 0x6ef823b2a11620dfUL, .tolerance = 1.907348633256589e-06};
    FOR_EACH_PART(n / 2 + 1, 1, 1, int64_t at = 2 * i * ostride + part;
        expect("out", at, out[at], chirp_at(out_values, cell),
        out_values.tolerance * amplitude_at(out_values, cell)));
    return all_is_right();
}

int main() {
    setbuf(stdout, nullptr);
    int version[3];
    for (int part : {0, 1, 2}) SETUP(cufftGetProperty(libraryPropertyType(part), &version[part]));
    printf("cufft %d.%d.%d\n", version[0], version[1], version[2]);
    return !is_right(right_istride) ? 2 : is_right(wrong_istride) ? 0 : 1;
}
