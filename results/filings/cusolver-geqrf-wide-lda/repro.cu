// cusolverDnXgeqrf: CUSOLVER_STATUS_INTERNAL_ERROR once lda passes 2^31
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcusolver
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cusolverDn.h>

constexpr int64_t m = 1, n = 3;
constexpr int64_t right_lda = 2147483647, wrong_lda = 2147483649;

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

bool is_right(int64_t lda) {
    printf("lda = %ld:\n", lda);
    // The reference is the same call on tightly packed operands.
    auto* A_compact = allocate<float>(n * m);
    FOR_EACH(m, n, 1, auto r = bits(0xeb6a5c9448b0babd, i, j, 0);
        A_compact[i + j * m] = i == j ? 1.125 + 0.375 * fraction(r) : 0.0625 * sign(r) * (1 + fraction(r)) / 2);
    auto* tau_compact = allocate<float>(min(m, n));
    auto* info_compact = allocate<int>(1);
    cusolverDnHandle_t handle{};
    cusolverDnParams_t options_compact{};
    size_t workspace_bytes_compact{}, host_workspace_bytes_compact{};
    SETUP(cusolverDnCreate(&handle));
    SETUP(cusolverDnCreateParams(&options_compact));
    SETUP(cusolverDnXgeqrf_bufferSize(handle, options_compact, m, n, CUDA_R_32F, A_compact, m, CUDA_R_32F, tau_compact,
        CUDA_R_32F, &workspace_bytes_compact, &host_workspace_bytes_compact));
    void* workspace_compact = allocate<char>(workspace_bytes_compact + 1);
    void* host_workspace_compact = malloc(host_workspace_bytes_compact + 1);
    SETUP(cusolverDnXgeqrf(handle, options_compact, m, n, CUDA_R_32F, A_compact, m, CUDA_R_32F, tau_compact, CUDA_R_32F,
        workspace_compact, workspace_bytes_compact, host_workspace_compact, host_workspace_bytes_compact,
        info_compact));

    auto* A = allocate<float>((n - 1) * lda + m);
    FOR_EACH(m, n, 1, auto r = bits(0xeb6a5c9448b0babd, i, j, 0);
        A[i + j * lda] = i == j ? 1.125 + 0.375 * fraction(r) : 0.0625 * sign(r) * (1 + fraction(r)) / 2);
    auto* tau = allocate<float>(min(m, n));
    auto* info = allocate<int>(1);
    cusolverDnParams_t options{};
    size_t workspace_bytes{}, host_workspace_bytes{};
    TEST(cusolverDnCreateParams(&options));
    TEST(cusolverDnXgeqrf_bufferSize(handle, options, m, n, CUDA_R_32F, A, lda, CUDA_R_32F, tau, CUDA_R_32F,
        &workspace_bytes, &host_workspace_bytes));
    void* workspace = allocate<char>(workspace_bytes + 1);
    void* host_workspace = malloc(host_workspace_bytes + 1);
    TEST(cusolverDnXgeqrf(handle, options, m, n, CUDA_R_32F, A, lda, CUDA_R_32F, tau, CUDA_R_32F, workspace,
        workspace_bytes, host_workspace, host_workspace_bytes, info)); // The call under test.
    TEST(cudaDeviceSynchronize());

    FOR_EACH(m, n, 1, double right = A_compact[i + j * m];
        expect("A", i + j * lda, A[i + j * lda], right, 4.64e-06 * (1 + fabs(right))));
    FOR_EACH(min(m, n), 1, 1, double right = tau_compact[i];
        expect("tau", i, tau[i], right, 4.64e-06 * (1 + fabs(right))));
    FOR_EACH(1, 1, 1, expect("info", 0, info[0], 0));
    unsigned long long wrong;
    SETUP(cudaGetLastError() | cudaMemcpyFromSymbol(&wrong, wrong_elements, sizeof wrong));
    for (; !allocations.empty(); allocations.pop_back()) SETUP(cudaFree(allocations.back()));
    printf(wrong ? "  %llu wrong\n" : "  all right\n", wrong);
    return wrong == 0;
}

int main() {
    setbuf(stdout, nullptr);
    int version[3];
    for (int part : {0, 1, 2}) SETUP(cusolverGetProperty(libraryPropertyType(part), &version[part]));
    printf("cusolver %d.%d.%d\n", version[0], version[1], version[2]);
    return !is_right(right_lda) ? 2 : is_right(wrong_lda) ? 0 : 1;
}
