// gesvdp: the process crashes once lda passes 2^31
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcusolver
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
// The test itself is at the end, under "What the case did".
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cusolverDn.h>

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

// A hash with no collisions, at a power of two or anywhere else.

__host__ __device__ u64 scramble(u64 position) {
    const u64 product = position * 0x9e3779b97f4a7c15UL;
    return product ^ (product >> 32);
}

// Random bits for an element.

__host__ __device__ u64 hash_of(u64 salt, const Cell& cell) {
    const u64 of_line = scramble(scramble(salt + cell.batch) + cell.column);
    return scramble(scramble(of_line + 2 * cell.row + (cell.imaginary ? 1 : 0)));
}

// From 1 to `largest`.
__host__ __device__ u64 small_number(u64 salt, u64 row, u64 column, u64 largest) {
    return 1 + high_product(hash_of(salt, {true, row, column, 0, false}), largest);
}

// Values with no formula for the result: each is a hash of its row, column and batch.

// Longer than any operand.
inline constexpr u64 kNoPeriod = u64{1} << 62;

struct AxisPeriods {
    Divider rows;
    Divider columns;
    Divider batches;
};

__host__ __device__ Cell in_first_period(const AxisPeriods& periods, const Cell& cell) {
    return {cell.inside, residue(cell.row, periods.rows), residue(cell.column, periods.columns),
            residue(cell.batch, periods.batches), cell.imaginary};
}

// Which stored elements are those of a matrix's diagonal.
enum class DiagonalAt { none, all, full, band };

// Its elements are real, as those of a Hermitian matrix must be.
struct Diagonal {
    DiagonalAt at = DiagonalAt::none;
    // The rows of a full matrix.
    u64 count = 0;
    // Its row in the first column. In a full matrix it runs on from the last row to the first.
    u64 row = 0;
    // Unless this is 0, an element is least + step * column + spread * (a number from 0 to 1).
    double least = 0;
    double step = 0;
    double spread = 0;
};

__host__ __device__ bool is_on(const Diagonal& diagonal, const Cell& cell) {
    switch (diagonal.at) {
    case DiagonalAt::full:
        return cell.column < diagonal.count &&
               (cell.row == cell.column + diagonal.row ||
                cell.row + diagonal.count == cell.column + diagonal.row);
    case DiagonalAt::band:
        return cell.row == diagonal.row;
    default:
        return diagonal.at == DiagonalAt::all;
    }
}

enum class SeededKind {
    // From half of `largest` up to it, with either sign.
    real,
    // From 1 to `largest`, with either sign.
    whole,
    // Nearly normal, with a standard deviation of 1.
    normal,
    // LAPACK's row interchanges: from the element's own row to row `largest`, counted from 1.
    pivot,
    // All bits set, which is a NaN, or -1.
    poison
};

struct Seeded {
    SeededKind kind;
    double largest;
    u64 salt;
    AxisPeriods periods;
    Diagonal diagonal = {};
    // Rows outside this range are 0, as are the ends of a tridiagonal matrix's outer diagonals.
    u64 first_row = 0;
    u64 end_row = kNoIndex;
};

// Every product here is exact, so a GPU and a CPU agree whether or not they fuse it with a sum.
__host__ __device__ double seeded_at(const Seeded& values, const Cell& own) {
    const Cell cell = in_first_period(values.periods, own);
    const u64 hash = hash_of(values.salt, cell);
    if (values.kind == SeededKind::pivot) {
        return static_cast<double>(1 + own.row +
                                   high_product(hash, static_cast<u64>(values.largest) - own.row));
    }
    const double share = static_cast<double>(hash >> 42) * 0x1p-22;
    const Diagonal& diagonal = values.diagonal;
    const bool is_on_diagonal = is_on(diagonal, cell);
    if (cell.row < values.first_row || cell.row >= values.end_row ||
        (is_on_diagonal && cell.imaginary)) {
        return 0;
    }
    if (is_on_diagonal && diagonal.least != 0) {
        return diagonal.least + diagonal.step * static_cast<double>(cell.column) +
               diagonal.spread * share;
    }
    if (values.kind == SeededKind::normal) {
        const u64 sum = (hash & 0xfffff) + (hash >> 20 & 0xfffff) + (hash >> 44);
        return static_cast<double>(sum) * 0x1p-19 - 3;
    }
    const double magnitude =
        values.kind == SeededKind::whole
            ? static_cast<double>(1 + high_product(hash, static_cast<u64>(values.largest)))
            : values.largest * (0.5 + 0.5 * share);
    return (hash >> 20 & 1) != 0 ? -magnitude : magnitude;
}

// 0, 1, ... period - 1, 0, ... An odd period tells apart positions that are a power of two apart.

struct Periodic {
    Divider period;
    u64 phase = 0;
};

__host__ __device__ u64 periodic_at(const Periodic& sequence, u64 position) {
    return residue(position + sequence.phase, sequence.period);
}

// Simple values for a vector.

struct Ramp {
    i64 start;
    i64 step;
};

__host__ __device__ i64 whole_at(const Ramp& ramp, const Cell& cell) {
    return ramp.start + ramp.step * static_cast<i64>(cell.row);
}

// It then holds pointers into the other buffer.
__host__ __device__ void locate(Ramp& ramp, u64 /*own_address*/, u64 other_address) {
    ramp.start += static_cast<i64>(other_address);
}

// Small positive numbers, and at one row a negative one of greater magnitude, or of less.
struct Peak {
    Periodic others;
    u64 row;
    bool is_least;
};

__host__ __device__ i64 whole_at(const Peak& peak, const Cell& cell) {
    if (cell.row == peak.row) {
        return peak.is_least ? -1 : -static_cast<i64>(peak.others.period.divisor + 2);
    }
    return static_cast<i64>(2 + periodic_at(peak.others, cell.row));
}

// What the case did.
constexpr int64_t m = 2, n = 3;
constexpr int64_t right_lda = 2147483646, wrong_lda = 2147483650;

bool is_right(int64_t lda) {
    printf("lda = %ld:\n", lda);
    // The reference is the same call on tightly packed operands.
    const Seeded A_compact_values{.largest = 0.125, .salt = 0xe19786f069e8881eUL,
        .periods = {.rows = kNoPeriod, .columns = kNoPeriod, .batches = kNoPeriod},
        .diagonal = {.at = DiagonalAt::full, .count = u64(m), .least = 1.0, .step = 1.0,
        .spread = 0.125}};
    auto* A_compact = allocate<double>(n * m);
    FOR_EACH(m, n, 1, A_compact[i + j * m] = seeded_at(A_compact_values, cell));
    auto* S_compact = allocate<double>(min(m, n));
    auto* U_compact = allocate<double>(min(m, n) * m);
    auto* V_compact = allocate<double>(min(m, n) * n);
    auto* info_compact = allocate<int>(1);
    cusolverDnHandle_t handle{};
    cusolverDnParams_t options_compact{};
    size_t workspace_bytes_compact{}, host_workspace_bytes_compact{};
    double err_sigma_compact{};
    SETUP(cusolverDnCreate(&handle));
    SETUP(cusolverDnCreateParams(&options_compact));
    SETUP(cusolverDnXgesvdp_bufferSize(handle, options_compact, CUSOLVER_EIG_MODE_NOVECTOR, 1, m, n,
        CUDA_R_64F, A_compact, m, CUDA_R_64F, S_compact, CUDA_R_64F, U_compact, m, CUDA_R_64F,
        V_compact, n, CUDA_R_64F, &workspace_bytes_compact, &host_workspace_bytes_compact));
    void* workspace_compact = allocate<char>(workspace_bytes_compact + 1);
    void* host_workspace_compact = malloc(host_workspace_bytes_compact + 1);
    SETUP(cusolverDnXgesvdp(handle, options_compact, CUSOLVER_EIG_MODE_NOVECTOR, 1, m, n,
        CUDA_R_64F, A_compact, m, CUDA_R_64F, S_compact, CUDA_R_64F, U_compact, m, CUDA_R_64F,
        V_compact, n, CUDA_R_64F, workspace_compact, workspace_bytes_compact,
        host_workspace_compact, host_workspace_bytes_compact, info_compact, &err_sigma_compact));

    auto* A = allocate<double>((n - 1) * lda + m);
    FOR_EACH(m, n, 1, A[i + j * lda] = seeded_at(A_compact_values, cell));
    auto* S = allocate<double>(min(m, n));
    auto* U = allocate<double>(min(m, n) * m);
    auto* V = allocate<double>(min(m, n) * n);
    auto* info = allocate<int>(1);
    cusolverDnParams_t options{};
    size_t workspace_bytes{}, host_workspace_bytes{};
    double err_sigma{};
    TEST(cusolverDnCreateParams(&options));
    TEST(cusolverDnXgesvdp_bufferSize(handle, options, CUSOLVER_EIG_MODE_NOVECTOR, 1, m, n,
        CUDA_R_64F, A, lda, CUDA_R_64F, S, CUDA_R_64F, U, m, CUDA_R_64F, V, n, CUDA_R_64F,
        &workspace_bytes, &host_workspace_bytes));
    void* workspace = allocate<char>(workspace_bytes + 1);
    void* host_workspace = malloc(host_workspace_bytes + 1);
    // The call under test.
    TEST(cusolverDnXgesvdp(handle, options, CUSOLVER_EIG_MODE_NOVECTOR, 1, m, n, CUDA_R_64F, A, lda,
        CUDA_R_64F, S, CUDA_R_64F, U, m, CUDA_R_64F, V, n, CUDA_R_64F, workspace, workspace_bytes,
        host_workspace, host_workspace_bytes, info, &err_sigma));
    TEST(cudaDeviceSynchronize());

    FOR_EACH(min(m, n), 1, 1, double right = S_compact[i];
        expect("S", i, S[i], right, 7.99e-15 * (2 + fabs(right))));
    const Ramp info_values{};
    FOR_EACH(1, 1, 1, expect("info", 0, info[0], whole_at(info_values, cell)));
    return all_is_right();
}

int main() {
    setbuf(stdout, nullptr);
    int version[3];
    for (int part : {0, 1, 2}) SETUP(cusolverGetProperty(libraryPropertyType(part), &version[part]));
    printf("cusolver %d.%d.%d\n", version[0], version[1], version[2]);
    return !is_right(right_lda) ? 2 : is_right(wrong_lda) ? 0 : 1;
}
