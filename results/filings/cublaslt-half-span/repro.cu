// cublasLtMatmul: algorithm 11 misplaces an f16 D that spans 2^31 elements
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcublasLt
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
// The test itself is at the end, under "What the case did".
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cuda_fp16.h>
#include <cublasLt.h>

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

// What all kinds of product share: the C of alpha A B + beta C, and the matrices of a batch.

// C, which holds small positive numbers.
struct Addend {
    Periodic values;
    // One of these is 0 where a single row, column or matrix of C is broadcast.
    u64 row_step = 1;
    u64 column_step = 2;
    u64 batch_step = 1;
    // Whether the output is C itself.
    bool in_place = true;
};

__host__ __device__ i64 addend_at(const Addend& addend, const Cell& cell) {
    const u64 position = addend.row_step * cell.row + addend.column_step * cell.column +
                         addend.batch_step * cell.batch;
    return static_cast<i64>(1 + periodic_at(addend.values, position));
}

// Each matrix of a batch starts that many rows of A, and columns of B, after the one before. It is
// 0 where all products share one matrix.
struct BatchSteps {
    u64 left = 1;
    u64 right = 1;
};

__host__ __device__ u64 row_line(const BatchSteps& steps, const Cell& cell) {
    return cell.row + steps.left * cell.batch;
}

__host__ __device__ u64 column_line(const BatchSteps& steps, const Cell& cell) {
    return cell.column + steps.right * cell.batch;
}

// The operands and the result of a matrix product. A[i][p] = f(i) + g(p) and B[p][j] = h(j) + g(p),
// where f, g and h are small integers that repeat with prime periods, and g is positive. So every
// term is positive, a sum has a closed form, and pairing the terms in any other order lowers it.

// The weights g(p).
struct Terms {
    u64 count = 0;
    Periodic weights;
};

__host__ __device__ u64 weight_of(const Terms& terms, u64 term) {
    return 1 + periodic_at(terms.weights, term);
}

// A or B.
struct Factor {
    // f or h.
    Periodic offsets;
    // Whether p counts its rows, as in B.
    bool terms_are_rows;
    Terms terms;
};

__host__ __device__ i64 whole_at(const Factor& factor, const Cell& cell) {
    const u64 weight = weight_of(factor.terms, factor.terms_are_rows ? cell.row : cell.column);
    const u64 line = (factor.terms_are_rows ? cell.column : cell.row) + cell.batch;
    return static_cast<i64>(periodic_at(factor.offsets, line) + weight);
}

struct WeightSums {
    u64 count = 0;
    u64 sum = 0;
    u64 square_sum = 0;
};

__host__ __device__ void add_weight(WeightSums& sums, u64 weight, u64 times) {
    sums.count += times;
    sums.sum += times * weight;
    sums.square_sum += times * weight * weight;
}

// Of the terms before `end`.
__host__ __device__ WeightSums weight_sums(const Terms& terms, u64 end) {
    const u64 period = terms.weights.period.divisor;
    WeightSums sums;
    for (u64 term = 0; term < period; ++term) {
        add_weight(sums, weight_of(terms, term), end / period + (term < end % period ? 1 : 0));
    }
    return sums;
}

// The sum of (f + g(p)) (h + g(p)).
__host__ __device__ u64 sum_of_terms(const WeightSums& weights, u64 f, u64 h) {
    return weights.count * f * h + (f + h) * weights.sum + weights.square_sum;
}

// alpha A B + beta C.
struct Product {
    Periodic row_offsets;
    Periodic column_offsets;
    Addend addend;
    WeightSums weights;
    i64 alpha;
    i64 beta;
    // To work out what a sum that stopped early would be.
    Terms terms;
    BatchSteps steps = {};
};

__host__ __device__ i64 start_at(const Product& product, const Cell& cell) {
    return product.beta != 0 && product.addend.in_place ? addend_at(product.addend, cell) : 0;
}

__host__ __device__ i64 whole_at(const Product& product, const Cell& cell) {
    const u64 sum = sum_of_terms(
        product.weights, periodic_at(product.row_offsets, row_line(product.steps, cell)),
        periodic_at(product.column_offsets, column_line(product.steps, cell)));
    return product.alpha * static_cast<i64>(sum) + product.beta * addend_at(product.addend, cell);
}

// What the case did.
constexpr int64_t m = 2, n = 4, k = 2;
constexpr int64_t right_ldd = 715827882, wrong_ldd = 715827886;
// A wrapped offset lands in this spare memory. With 0, it may be an illegal address.
constexpr int64_t D_margin = 1L << 31;

bool is_right(int64_t ldd) {
    printf("ldd = %ld:\n", ldd);
    const int64_t lda = m, ldb = k, ldc = m;
    const Terms A_terms{.weights = {.period = 7, .phase = 6}};
    const Factor A_values{.offsets = {.period = 13}, .terms = A_terms};
    auto* A = allocate<__half>((k - 1) * lda + m);
    FOR_EACH(m, k, 1, A[i + j * lda] = __half(float(whole_at(A_values, cell))));
    const Factor B_values{.offsets = {.period = 13, .phase = 12}, .terms_are_rows = true,
        .terms = A_terms};
    auto* B = allocate<__half>((n - 1) * ldb + k);
    FOR_EACH(k, n, 1, B[i + j * ldb] = __half(float(whole_at(B_values, cell))));
    const Terms C_terms{};
    const Product C_values{.addend = {.in_place = false}, .weights = weight_sums(C_terms, 0),
        .beta = 1};
    auto* C = allocate<__half>((n - 1) * ldc + m);
    FOR_EACH(m, n, 1, C[i + j * ldc] = __half(float(whole_at(C_values, cell))));
    auto* D = allocate<__half>((n - 1) * ldd + m, D_margin);
    cublasLtHandle_t handle{};
    cublasLtMatmulDesc_t operation{};
    cublasLtMatrixLayout_t A_layout{}, B_layout{}, C_layout{}, D_layout{};
    cublasLtMatmulPreference_t preference{};
    unsigned long workspace_bytes = 33554432;
    unsigned A_alignment = 256, B_alignment = 256, C_alignment = 256, D_alignment = 4;
    cublasLtMatmulHeuristicResult_t offered[5]{};
    int algorithms{};
    __half alpha = 1.0f, beta = 0.0f;
    SETUP(cublasLtCreate(&handle));
    TEST(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_16F, CUDA_R_16F));
    TEST(cublasLtMatrixLayoutCreate(&A_layout, CUDA_R_16F, m, k, lda));
    TEST(cublasLtMatrixLayoutCreate(&B_layout, CUDA_R_16F, k, n, ldb));
    TEST(cublasLtMatrixLayoutCreate(&C_layout, CUDA_R_16F, m, n, ldc));
    TEST(cublasLtMatrixLayoutCreate(&D_layout, CUDA_R_16F, m, n, ldd));
    TEST(cublasLtMatmulPreferenceCreate(&preference));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
        &workspace_bytes, 8));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, &A_alignment, 4));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, &B_alignment, 4));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, &C_alignment, 4));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, &D_alignment, 4));
    TEST(cublasLtMatmulAlgoGetHeuristic(handle, operation, A_layout, B_layout, C_layout, D_layout,
        preference, 5, &offered[0], &algorithms));
    SETUP(algorithms < 5);
    void* workspace = allocate<char>(33554432);
    // The call under test.
    TEST(cublasLtMatmul(handle, operation, &alpha, A, A_layout, B, B_layout, &beta, C, C_layout, D,
        D_layout, &offered[4].algo, workspace, 33554432, nullptr));
    TEST(cudaDeviceSynchronize());

    const Product D_values{.row_offsets = {.period = 13},
        .column_offsets = {.period = 13, .phase = 12}, .addend = {.in_place = false},
        .weights = weight_sums(A_terms, u64(k)), .alpha = 1};
    FOR_EACH(m, n, 1, expect("D", i + j * ldd, float(D[i + j * ldd]), whole_at(D_values, cell)));
    return all_is_right();
}

int main() {
    setbuf(stdout, nullptr);
    int version[3];
    for (int part : {0, 1, 2}) SETUP(cublasLtGetProperty(libraryPropertyType(part), &version[part]));
    printf("cublasLt %d.%d.%d\n", version[0], version[1], version[2]);
    return !is_right(right_ldd) ? 2 : is_right(wrong_ldd) ? 0 : 1;
}
