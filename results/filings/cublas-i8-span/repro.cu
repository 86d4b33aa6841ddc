// cublasGemmEx_64: wrong int8 results once an operand spans 2^31 elements
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcublas
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cublas_v2.h>

constexpr int64_t m = 32, n = 8, k = 8;
constexpr int64_t right_lda = 536870896, wrong_lda = 536870912;
// A wrapped offset lands in this spare memory beside an array. With 0, it may be an illegal address.
constexpr int64_t A_margin = 1L << 32;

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

__device__ int64_t A_at(int64_t i, int64_t j, int64_t b) { return (i + 22) % 61 + 1 + j % 7; }
__device__ int64_t B_at(int64_t i, int64_t j, int64_t b) { return (j + 14) % 61 + 1 + i % 7; }

bool is_right(int64_t lda) {
    printf("lda = %ld:\n", lda);
    const int64_t ldb = n, ldc = m;
    auto* A = allocate<signed char>((k - 1) * lda + m, A_margin);
    FOR_EACH(m, k, 1, A[i + j * lda] = A_at(i, j, 0));
    auto* B = allocate<signed char>((k - 1) * ldb + n);
    FOR_EACH(k, n, 1, B[i * ldb + j] = B_at(i, j, 0));
    auto* C = allocate<int>((n - 1) * ldc + m);
    cublasHandle_t handle{};
    int alpha = 1, beta = 0;
    SETUP(cublasCreate_v2(&handle));
    TEST(cublasGemmEx_64(handle, CUBLAS_OP_N, CUBLAS_OP_T, m, n, k, &alpha, A, CUDA_R_8I, lda, B, CUDA_R_8I, ldb, &beta,
        C, CUDA_R_32I, ldc, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT)); // The call under test.
    TEST(cudaDeviceSynchronize());

    FOR_EACH(m, n, 1, int64_t sum = 0; for (int64_t p = 0; p < k; ++p) sum += A_at(i, p, 0) * B_at(p, j, 0);
        expect("C", i + j * ldc, C[i + j * ldc], sum));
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
    return !is_right(right_lda) ? 2 : is_right(wrong_lda) ? 0 : 1;
}
