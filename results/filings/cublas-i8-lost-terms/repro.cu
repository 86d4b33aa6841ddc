// cublasGemmEx: terms of each int8 sum are dropped when k is not a multiple of 4
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcublas
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cublas_v2.h>

constexpr int64_t m = 64, n = 64, lda = 132, ldb = 132;
constexpr int64_t right_k = 128, wrong_k = 129;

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

__device__ int64_t A_at(int64_t i, int64_t j, int64_t b) { return (i + 38) % 61 + 1 + (j + 1) % 7; }
__device__ int64_t B_at(int64_t i, int64_t j, int64_t b) { return (j + 3) % 61 + 1 + (i + 1) % 7; }

bool is_right(int64_t k) {
    printf("k = %ld:\n", k);
    const int64_t ldc = m;
    auto* A = allocate<signed char>((m - 1) * lda + k);
    FOR_EACH(m, k, 1, A[i * lda + j] = A_at(i, j, 0));
    auto* B = allocate<signed char>((n - 1) * ldb + k);
    FOR_EACH(k, n, 1, B[i + j * ldb] = B_at(i, j, 0));
    auto* C = allocate<int>((n - 1) * ldc + m);
    cublasHandle_t handle{};
    int alpha = 1, beta = 0;
    SETUP(cublasCreate_v2(&handle));
    TEST(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, &alpha, A, CUDA_R_8I, lda, B, CUDA_R_8I, ldb, &beta, C,
        CUDA_R_32I, ldc, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT)); // The call under test.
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
    return !is_right(right_k) ? 2 : is_right(wrong_k) ? 0 : 1;
}
