// cusparseSpMM: about 65,536 columns are wrong once the dense matrices have 2^31 columns
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcusparse
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cusparse.h>

constexpr int64_t m = 1, k = 1;
constexpr int64_t right_n = 2147483647, wrong_n = 2147483648;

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

__device__ int64_t values_at(int64_t i, int64_t j, int64_t b) { return 1 + (j + 3) % 7; }
__device__ int64_t B_at(int64_t i, int64_t j, int64_t b) { return (j + 1034) % 2039 + 1 + (i + 3) % 7; }

bool is_right(int64_t n) {
    printf("n = %ld:\n", n);
    const int64_t per_row = min(k, 4L), ldb = k, ldc = m;
    auto* values = allocate<float>(m * per_row);
    FOR_EACH(m, per_row, 1, values[i * per_row + j] = values_at(i, j, 0));
    auto* row_offsets = allocate<long>(m + 1);
    FOR_EACH(m + 1, 1, 1, row_offsets[i] = i);
    // Each line of the sparse matrix has one entry in each band of positions.
    const int64_t band = k / per_row, first = k % per_row;
    auto* columns = allocate<long>(m * per_row);
    FOR_EACH(m, per_row, 1, columns[i * per_row + j] = first + (j + 1) * band - 1 - i % band);
    auto* B = allocate<float>((n - 1) * ldb + k);
    FOR_EACH(k, n, 1, B[i + j * ldb] = B_at(i, j, 0));
    auto* C = allocate<float>((n - 1) * ldc + m);
    cusparseHandle_t handle{};
    cusparseSpMatDescr_t sparse_matrix{};
    cusparseDnMatDescr_t B_matrix{}, C_matrix{};
    float alpha = 1, beta = 0;
    size_t workspace_bytes{};
    SETUP(cusparseCreate(&handle));
    TEST(cusparseCreateCsr(&sparse_matrix, m, k, m * per_row, row_offsets, columns, values, CUSPARSE_INDEX_64I,
        CUSPARSE_INDEX_64I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    TEST(cusparseCreateDnMat(&B_matrix, k, n, ldb, B, CUDA_R_32F, CUSPARSE_ORDER_COL));
    TEST(cusparseCreateDnMat(&C_matrix, m, n, ldc, C, CUDA_R_32F, CUSPARSE_ORDER_COL));
    TEST(cusparseSpMM_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha,
        sparse_matrix, B_matrix, &beta, C_matrix, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, &workspace_bytes));
    void* workspace = allocate<char>(workspace_bytes + 1);
    TEST(cusparseSpMM(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, sparse_matrix,
        B_matrix, &beta, C_matrix, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, workspace)); // The call under test.
    TEST(cudaDeviceSynchronize());

    FOR_EACH(m, n, 1, int64_t sum = 0;
        for (int64_t p = 0; p < per_row; ++p) sum += values_at(i, p, 0) * B_at(first + (p + 1) * band - 1 - i % band, j,
        0); expect("C", i + j * ldc, C[i + j * ldc], sum));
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
    return !is_right(right_n) ? 2 : is_right(wrong_n) ? 0 : 1;
}
