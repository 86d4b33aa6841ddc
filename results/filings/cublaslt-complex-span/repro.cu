// cublasLtMatmul: algorithm 17 misplaces a c64 D that spans 2^31 elements
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcublasLt
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cublasLt.h>

constexpr int64_t m = 1, n = 4, k = 4;
constexpr int64_t right_ldd = 715827881, wrong_ldd = 715827883;
// A wrapped offset lands in this spare memory beside an array. With 0, it may be an illegal address.
constexpr int64_t D_margin = 1L << 31;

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

// A complex array is held as real and imaginary parts in turn.
#define FOR_EACH_PART(rows, columns, count, ...) FOR_EACH(rows, columns, count, for (int part : {0, 1}) { __VA_ARGS__; })

__device__ int64_t A_at(int64_t i, int64_t j, int64_t b) { return 1 + (j + 5) % 7; }
__device__ int64_t B_at(int64_t i, int64_t j, int64_t b) { return (j + 244) % 251 + 1 + (i + 5) % 7; }
__device__ int64_t C_at(int64_t i, int64_t j, int64_t b) { return 1; }

bool is_right(int64_t ldd) {
    printf("ldd = %ld:\n", ldd);
    const int64_t lda = m, ldb = k;
    auto* A = allocate<double>(2 * ((k - 1) * lda + m));
    FOR_EACH_PART(m, k, 1, A[2 * (i + j * lda) + part] = A_at(i, j, 0) * (part ? 2 : 1));
    auto* B = allocate<double>(2 * ((n - 1) * ldb + k));
    FOR_EACH_PART(k, n, 1, B[2 * (i + j * ldb) + part] = B_at(i, j, 0) * (part ? 1 : 3));
    auto* C = allocate<double>(2 * m);
    FOR_EACH_PART(m, 1, 1, C[2 * i + part] = C_at(i, 0, 0) * (part ? 7 : 1));
    auto* D = allocate<double>(2 * ((n - 1) * ldd + m), D_margin);
    cublasLtHandle_t handle{};
    cublasLtMatmulDesc_t operation{};
    cublasLtMatrixLayout_t A_layout{}, B_layout{}, C_layout{}, D_layout{};
    cublasLtMatmulPreference_t preference{};
    unsigned long workspace_bytes = 33554432;
    unsigned A_alignment = 256, B_alignment = 256, C_alignment = 256, D_alignment = 16;
    cublasLtMatmulHeuristicResult_t offered{};
    cublasLtMatmulSearch_t search_mode = CUBLASLT_SEARCH_LIMITED_BY_ALGO_ID;
    int algorithms{};
    cuDoubleComplex alpha = {1, 0}, beta = {0, 0};
    SETUP(cublasLtCreate(&handle));
    TEST(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_64F, CUDA_C_64F));
    TEST(cublasLtMatrixLayoutCreate(&A_layout, CUDA_C_64F, m, k, lda));
    TEST(cublasLtMatrixLayoutCreate(&B_layout, CUDA_C_64F, k, n, ldb));
    TEST(cublasLtMatrixLayoutCreate(&C_layout, CUDA_C_64F, m, n, 0));
    TEST(cublasLtMatrixLayoutCreate(&D_layout, CUDA_C_64F, m, n, ldd));
    TEST(cublasLtMatmulPreferenceCreate(&preference));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace_bytes,
        8));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, &A_alignment, 4));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, &B_alignment, 4));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, &C_alignment, 4));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, &D_alignment, 4));
    TEST(cublasLtMatmulAlgoInit(handle, CUBLAS_COMPUTE_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F,
        17, &offered.algo));
    TEST(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_SEARCH_MODE, &search_mode, 4));
    TEST(cublasLtMatmulAlgoGetHeuristic(handle, operation, A_layout, B_layout, C_layout, D_layout, preference, 1,
        &offered, &algorithms));
    SETUP(algorithms < 1);
    void* workspace = allocate<char>(33554432);
    TEST(cublasLtMatmul(handle, operation, &alpha, (cuDoubleComplex*)A, A_layout, (cuDoubleComplex*)B, B_layout, &beta,
        (cuDoubleComplex*)C, C_layout, (cuDoubleComplex*)D, D_layout, &offered.algo, workspace, 33554432, nullptr));
        // The call under test.
    TEST(cudaDeviceSynchronize());

    FOR_EACH_PART(m, n, 1, int64_t sum = 0; for (int64_t p = 0; p < k; ++p) sum += A_at(i, p, 0) * B_at(p, j, 0);
        int64_t at = 2 * (i + j * ldd) + part; expect("D", at, D[at], sum * (part ? 7 : 1)));
    unsigned long long wrong;
    SETUP(cudaGetLastError() | cudaMemcpyFromSymbol(&wrong, wrong_elements, sizeof wrong));
    for (; !allocations.empty(); allocations.pop_back()) SETUP(cudaFree(allocations.back()));
    printf(wrong ? "  %llu wrong\n" : "  all right\n", wrong);
    return wrong == 0;
}

int main() {
    setbuf(stdout, nullptr);
    int version[3];
    for (int part : {0, 1, 2}) SETUP(cublasLtGetProperty(libraryPropertyType(part), &version[part]));
    printf("cublasLt %d.%d.%d\n", version[0], version[1], version[2]);
    return !is_right(right_ldd) ? 2 : is_right(wrong_ldd) ? 0 : 1;
}
