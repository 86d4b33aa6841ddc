// cusparseSDDMM: wrong results once a dense matrix spans 2^31 elements, even with 64-bit indices
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcusparse
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cusparse.h>
constexpr int64_t m = 1, n = 2, k = 1;
constexpr int64_t right_ldb = 2147483647, wrong_ldb = 2147483649;
// A wrapped offset lands in this spare memory beside an array. With 0, it may be an illegal address.
constexpr int64_t B_margin = 1L << 31;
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
    const int64_t per_row = min(n, 4L), lda = m;
    // The reference is the same call on tightly packed operands.
    auto* A_compact = allocate<float>(k * m);
    FOR_EACH(m, k, 1, auto r = bits(0x8f5bd0f6e276f164, i, j, 0);
        A_compact[i + j * m] = sign(r) * (1 + fraction(r)) / 2);
    auto* B_compact = allocate<float>(n * k);
    FOR_EACH(k, n, 1, auto r = bits(0x3e628fcd8322d392, i, j, 0);
        B_compact[i + j * k] = sign(r) * (1 + fraction(r)) / 2);
    auto* values_compact = allocate<float>(m * per_row);
    FOR_EACH(m, per_row, 1, auto r = bits(0x162efe358e99df85, i, j, 0);
        values_compact[i * per_row + j] = sign(r) * (1 + fraction(r)) / 2);
    auto* row_offsets_compact = allocate<long>(m + 1);
    FOR_EACH(m + 1, 1, 1, row_offsets_compact[i] = per_row * i);
    // Each line of the sparse matrix has one entry in each band of positions.
    const int64_t band = n / per_row, first = n % per_row;
    auto* columns_compact = allocate<long>(m * per_row);
    FOR_EACH(m, per_row, 1, columns_compact[i * per_row + j] = first + (j + 1) * band - 1 - i % band);
    cusparseHandle_t handle{};
    cusparseDnMatDescr_t A_matrix_compact{}, B_matrix_compact{};
    cusparseSpMatDescr_t sparse_matrix_compact{};
    float alpha_compact = 1, beta_compact = 0;
    size_t workspace_bytes_compact{};
    SETUP(cusparseCreate(&handle));
    SETUP(cusparseCreateDnMat(&A_matrix_compact, m, k, m, A_compact, CUDA_R_32F, CUSPARSE_ORDER_COL));
    SETUP(cusparseCreateDnMat(&B_matrix_compact, k, n, k, B_compact, CUDA_R_32F, CUSPARSE_ORDER_COL));
    SETUP(cusparseCreateCsr(&sparse_matrix_compact, m, n, m * per_row, row_offsets_compact, columns_compact,
        values_compact, CUSPARSE_INDEX_64I, CUSPARSE_INDEX_64I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    SETUP(cusparseSDDMM_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE,
        &alpha_compact, A_matrix_compact, B_matrix_compact, &beta_compact, sparse_matrix_compact, CUDA_R_32F,
        CUSPARSE_SDDMM_ALG_DEFAULT, &workspace_bytes_compact));
    void* workspace_compact = allocate<char>(workspace_bytes_compact + 1);
    SETUP(cusparseSDDMM(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha_compact,
        A_matrix_compact, B_matrix_compact, &beta_compact, sparse_matrix_compact, CUDA_R_32F,
        CUSPARSE_SDDMM_ALG_DEFAULT, workspace_compact));
    auto* A = allocate<float>((k - 1) * lda + m);
    FOR_EACH(m, k, 1, auto r = bits(0x8f5bd0f6e276f164, i, j, 0); A[i + j * lda] = sign(r) * (1 + fraction(r)) / 2);
    auto* B = allocate<float>((n - 1) * ldb + k, B_margin);
    FOR_EACH(k, n, 1, auto r = bits(0x3e628fcd8322d392, i, j, 0); B[i + j * ldb] = sign(r) * (1 + fraction(r)) / 2);
    auto* values = allocate<float>(m * per_row);
    FOR_EACH(m, per_row, 1, auto r = bits(0x162efe358e99df85, i, j, 0);
        values[i * per_row + j] = sign(r) * (1 + fraction(r)) / 2);
    auto* row_offsets = allocate<long>(m + 1);
    FOR_EACH(m + 1, 1, 1, row_offsets[i] = per_row * i);
    auto* columns = allocate<long>(m * per_row);
    FOR_EACH(m, per_row, 1, columns[i * per_row + j] = first + (j + 1) * band - 1 - i % band);
    cusparseDnMatDescr_t A_matrix{}, B_matrix{};
    cusparseSpMatDescr_t sparse_matrix{};
    float alpha = 1, beta = 0;
    size_t workspace_bytes{};
    TEST(cusparseCreateDnMat(&A_matrix, m, k, lda, A, CUDA_R_32F, CUSPARSE_ORDER_COL));
    TEST(cusparseCreateDnMat(&B_matrix, k, n, ldb, B, CUDA_R_32F, CUSPARSE_ORDER_COL));
    TEST(cusparseCreateCsr(&sparse_matrix, m, n, m * per_row, row_offsets, columns, values, CUSPARSE_INDEX_64I,
        CUSPARSE_INDEX_64I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    TEST(cusparseSDDMM_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha,
        A_matrix, B_matrix, &beta, sparse_matrix, CUDA_R_32F, CUSPARSE_SDDMM_ALG_DEFAULT, &workspace_bytes));
    void* workspace = allocate<char>(workspace_bytes + 1);
    TEST(cusparseSDDMM(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, A_matrix,
        B_matrix, &beta, sparse_matrix, CUDA_R_32F, CUSPARSE_SDDMM_ALG_DEFAULT, workspace)); // The call under test.
    TEST(cudaDeviceSynchronize());
    FOR_EACH(m, per_row, 1, double right = values_compact[i * per_row + j];
        expect("values", i * per_row + j, values[i * per_row + j], right, 4.29e-06 * (1 + fabs(right))));
    unsigned long long wrong;
    SETUP(cudaGetLastError() | cudaMemcpyFromSymbol(&wrong, wrong_elements, sizeof wrong));
    for (; !allocations.empty(); allocations.pop_back()) SETUP(cudaFree(allocations.back()));
    printf(wrong ? "  %llu wrong\n" : "  all right\n", wrong);
    return wrong == 0;
}
int main() {
    setbuf(stdout, nullptr);
    int version[3];
    for (int part : {0, 1, 2}) SETUP(cusparseGetProperty(libraryPropertyType(part), &version[part]));
    printf("cusparse %d.%d.%d\n", version[0], version[1], version[2]);
    return !is_right(right_ldb) ? 2 : is_right(wrong_ldb) ? 0 : 1;
}
