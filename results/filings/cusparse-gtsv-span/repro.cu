// cusparseSgtsv2: the last systems are left unsolved once the right-hand sides span 2^31 elements
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcusparse
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
// The test itself is at the end, under "What the case did".
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cusparse.h>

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

// What the case did.
constexpr int64_t m = 4, n = 4;
constexpr int64_t right_ldb = 715827876, wrong_ldb = 715827884;
// A wrapped offset lands in this spare memory. With 0, it may be an illegal address.
constexpr int64_t B_margin = 1L << 31;

bool is_right(int64_t ldb) {
    printf("ldb = %ld:\n", ldb);
    // The reference is the same call on tightly packed operands.
    const Seeded dl_compact_values{.largest = 0.125, .salt = 0x51504046b83be4b9UL,
        .periods = {.rows = kNoPeriod, .columns = kNoPeriod, .batches = kNoPeriod}, .first_row = 1,
        .end_row = u64(m)};
    auto* dl_compact = allocate<float>(m);
    FOR_EACH(m, 1, 1, dl_compact[i] = seeded_at(dl_compact_values, cell));
    const Seeded d_compact_values{.largest = 1.0, .salt = 0xa14a54a05be474ceUL,
        .periods = {.rows = kNoPeriod, .columns = kNoPeriod, .batches = kNoPeriod},
        .diagonal = {.at = DiagonalAt::all, .least = 1.125, .spread = 0.375}};
    auto* d_compact = allocate<float>(m);
    FOR_EACH(m, 1, 1, d_compact[i] = seeded_at(d_compact_values, cell));
    const Seeded du_compact_values{.largest = 0.125, .salt = 0x164aa291bacff990UL,
        .periods = {.rows = kNoPeriod, .columns = kNoPeriod, .batches = kNoPeriod},
        .end_row = u64(m - 1)};
    auto* du_compact = allocate<float>(m);
    FOR_EACH(m, 1, 1, du_compact[i] = seeded_at(du_compact_values, cell));
    const Seeded B_compact_values{.largest = 1.0, .salt = 0x84ecd26f34d3c0f5UL,
        .periods = {.rows = kNoPeriod, .columns = kNoPeriod, .batches = kNoPeriod}};
    auto* B_compact = allocate<float>(n * m);
    FOR_EACH(m, n, 1, B_compact[i + j * m] = seeded_at(B_compact_values, cell));
    cusparseHandle_t handle{};
    size_t workspace_bytes_compact{};
    SETUP(cusparseCreate(&handle));
    SETUP(cusparseSgtsv2_bufferSizeExt(handle, m, n, dl_compact, d_compact, du_compact, B_compact,
        m, &workspace_bytes_compact));
    void* workspace_compact = allocate<char>(workspace_bytes_compact + 1);
    SETUP(cusparseSgtsv2(handle, m, n, dl_compact, d_compact, du_compact, B_compact, m,
        workspace_compact));

    auto* dl = allocate<float>(m);
    FOR_EACH(m, 1, 1, dl[i] = seeded_at(dl_compact_values, cell));
    auto* d = allocate<float>(m);
    FOR_EACH(m, 1, 1, d[i] = seeded_at(d_compact_values, cell));
    auto* du = allocate<float>(m);
    FOR_EACH(m, 1, 1, du[i] = seeded_at(du_compact_values, cell));
    auto* B = allocate<float>((n - 1) * ldb + m, B_margin);
    FOR_EACH(m, n, 1, B[i + j * ldb] = seeded_at(B_compact_values, cell));
    size_t workspace_bytes{};
    TEST(cusparseSgtsv2_bufferSizeExt(handle, m, n, dl, d, du, B, ldb, &workspace_bytes));
    void* workspace = allocate<char>(workspace_bytes + 1);
    // The call under test.
    TEST(cusparseSgtsv2(handle, m, n, dl, d, du, B, ldb, workspace));
    TEST(cudaDeviceSynchronize());

    FOR_EACH(m, n, 1, double right = B_compact[i + j * m];
        expect("B", i + j * ldb, B[i + j * ldb], right, 4.64e-06 * (1 + fabs(right))));
    return all_is_right();
}

int main() {
    setbuf(stdout, nullptr);
    int version[3];
    for (int part : {0, 1, 2}) SETUP(cusparseGetProperty(libraryPropertyType(part), &version[part]));
    printf("cusparse %d.%d.%d\n", version[0], version[1], version[2]);
    return !is_right(right_ldb) ? 2 : is_right(wrong_ldb) ? 0 : 1;
}
