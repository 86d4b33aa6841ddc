// cublasStrsmBatched: wrong results once an operand spans 2^32 elements
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcublas
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cublas_v2.h>

constexpr int64_t m = 1, n = 8, batchCount = 1;
constexpr int64_t right_ldb = 613566755, wrong_ldb = 613566757;

// A call that only prepares the test, and one that is under test.
#define SETUP(call) if (int status = (call)) printf("error %d from %s\n", status, #call), exit(2)
#define TEST(call) if (int status = (call)) return printf("  error %d from %s\n", status, #call), false

// FOR_EACH runs statements on the GPU, for each row i and column j of each matrix b.
template <class Work> __global__ void for_each(int64_t rows, int64_t columns, int64_t count, Work work) {
    for (int64_t at = blockIdx.x * blockDim.x + threadIdx.x; at < rows * columns * count; at += gridDim.x * blockDim.x)
        work(at % rows, at / rows % columns, at / rows / columns);
}
#define FOR_EACH(rows, columns, count, ...) \
    for_each<<<1024, 256>>>(rows, columns, count, [=] __device__(int64_t i, int64_t j, int64_t b) { __VA_ARGS__; })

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

// Random bits for an element, and what is made of them.
__device__ uint64_t mix(uint64_t x) { return x *= 0x9e3779b97f4a7c15, x ^ x >> 32; }
__device__ uint64_t bits(uint64_t seed, int64_t i, int64_t j, int64_t b = 0, int part = 0) {
    return mix(mix(mix(mix(seed + b) + j) + 2 * i + part));
}
__device__ int64_t from_1_to(int64_t largest, uint64_t r) { return 1 + __umul64hi(r, largest); }

__device__ double fraction(uint64_t r) { return (r >> 42) * 0x1p-22; }
__device__ double sign(uint64_t r) { return r >> 20 & 1 ? -1 : 1; }

bool is_right(int64_t ldb) {
    printf("ldb = %ld:\n", ldb);
    const int64_t lda = n, strideA = lda * n, strideB = ldb * n;
    // The reference is the same call on tightly packed operands.
    auto* A_compact = allocate<float>(batchCount * (n * n));
    FOR_EACH(n, n, batchCount, auto r = bits(0x52ad01cac0d1d441, i, j, b);
        A_compact[i + j * n + b * (n * n)] = i == j ? 1.125 + 0.375 * fraction(r) : 0.03125 * sign(r) * (1 + fraction(r)) / 2);
    auto* A_compact_pointers = allocate<void*>(batchCount);
    FOR_EACH(1, 1, batchCount, A_compact_pointers[b] = A_compact + b * (n * n));
    auto* B_compact = allocate<float>((batchCount - 1) * (m * n) + n * m);
    FOR_EACH(m, n, batchCount, auto r = bits(0x37917260c893c151, i, j, b);
        B_compact[i + j * m + b * (m * n)] = sign(r) * (1 + fraction(r)) / 2);
    auto* B_compact_pointers = allocate<void*>(batchCount);
    FOR_EACH(1, 1, batchCount, B_compact_pointers[b] = B_compact + b * (m * n));
    cublasHandle_t handle{};
    float alpha_compact = 1;
    SETUP(cublasCreate_v2(&handle));
    SETUP(cublasStrsmBatched(handle, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, m, n,
        &alpha_compact, (float**)A_compact_pointers, n, (float**)B_compact_pointers, m, batchCount));

    auto* A = allocate<float>((batchCount - 1) * strideA + (n - 1) * lda + n);
    FOR_EACH(n, n, batchCount, auto r = bits(0x52ad01cac0d1d441, i, j, b);
        A[i + j * lda + b * strideA] = i == j ? 1.125 + 0.375 * fraction(r) : 0.03125 * sign(r) * (1 + fraction(r)) / 2);
    auto* A_pointers = allocate<void*>(batchCount);
    FOR_EACH(1, 1, batchCount, A_pointers[b] = A + b * strideA);
    auto* B = allocate<float>((batchCount - 1) * strideB + (n - 1) * ldb + m);
    FOR_EACH(m, n, batchCount, auto r = bits(0x37917260c893c151, i, j, b);
        B[i + j * ldb + b * strideB] = sign(r) * (1 + fraction(r)) / 2);
    auto* B_pointers = allocate<void*>(batchCount);
    FOR_EACH(1, 1, batchCount, B_pointers[b] = B + b * strideB);
    float alpha = 1;
    TEST(cublasStrsmBatched(handle, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, m, n,
        &alpha, (float**)A_pointers, lda, (float**)B_pointers, ldb, batchCount)); // The call under test.
    TEST(cudaDeviceSynchronize());

    FOR_EACH(m, n, batchCount, double right = B_compact[i + j * m + b * (m * n)];
        int64_t at = i + j * ldb + b * strideB; expect("B", at, B[at], right, 5.16e-06 * (1 + fabs(right))));
    unsigned long long wrong;
    SETUP(cudaGetLastError() | cudaMemcpyFromSymbol(&wrong, wrong_elements, sizeof wrong));
    for (; !allocations.empty(); allocations.pop_back()) SETUP(cudaFree(allocations.back()));
    printf(wrong ? "  %llu wrong\n" : "  all right\n", wrong);
    return wrong == 0;
}

int main() {
    setbuf(stdout, nullptr);
    int version[3];
    for (int part : {0, 1, 2}) SETUP(cublasGetProperty(libraryPropertyType(part), &version[part]));
    printf("cublas %d.%d.%d\n", version[0], version[1], version[2]);
    return !is_right(right_ldb) ? 2 : is_right(wrong_ldb) ? 0 : 1;
}
