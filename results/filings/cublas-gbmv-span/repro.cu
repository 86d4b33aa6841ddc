// cublasSgbmv_v2: wrong results once x or y spans 2^31 elements
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcublas
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cublas_v2.h>

constexpr int64_t m = 4, n = 1, incy = 1;
constexpr int64_t right_incx = -715827881, wrong_incx = -715827883;
// A wrapped offset lands in this spare memory beside an array. With 0, it may be an illegal address.
constexpr int64_t x_margin = 1L << 31;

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

bool is_right(int64_t incx) {
    printf("incx = %ld:\n", incx);
    const int64_t kl = min(m - 1, 2L), ku = min(n - 1, 2L), lda = kl + ku + 1;
    // The reference is the same call on tightly packed operands.
    auto* A_compact = allocate<float>(n * (kl + ku + 1));
    FOR_EACH(kl + ku + 1, n, 1, auto r = bits(0xf999c1a70ec317e9, i, j, 0);
        A_compact[i + j * (kl + ku + 1)] = sign(r) * from_1_to(836, r));
    auto* x_compact = allocate<float>(m);
    FOR_EACH(m, 1, 1, auto r = bits(0xa66d349fcd82aa9d, i, 0, 0); x_compact[m - 1 - i] = sign(r) * from_1_to(836, r));
    auto* y_compact = allocate<float>(n);
    FOR_EACH(n, 1, 1, auto r = bits(0xd34c3ce86bb1f41a, i, 0, 0); y_compact[i] = sign(r) * from_1_to(836, r));
    cublasHandle_t handle{};
    float alpha_compact = 1, beta_compact = 0;
    SETUP(cublasCreate_v2(&handle));
    SETUP(cublasSgbmv_v2(handle, CUBLAS_OP_T, m, n, kl, ku, &alpha_compact, A_compact, kl + ku + 1, x_compact, -1,
        &beta_compact, y_compact, 1));

    auto* A = allocate<float>((n - 1) * lda + kl + ku + 1);
    FOR_EACH(kl + ku + 1, n, 1, auto r = bits(0xf999c1a70ec317e9, i, j, 0);
        A[i + j * lda] = sign(r) * from_1_to(836, r));
    auto* x = allocate<float>((m - 1) * -incx + 1, x_margin);
    FOR_EACH(m, 1, 1, auto r = bits(0xa66d349fcd82aa9d, i, 0, 0); x[(m - 1 - i) * -incx] = sign(r) * from_1_to(836, r));
    auto* y = allocate<float>((n - 1) * incy + 1);
    FOR_EACH(n, 1, 1, auto r = bits(0xd34c3ce86bb1f41a, i, 0, 0); y[i * incy] = sign(r) * from_1_to(836, r));
    float alpha = 1, beta = 0;
    TEST(cublasSgbmv_v2(handle, CUBLAS_OP_T, m, n, kl, ku, &alpha, A, lda, x, incx, &beta, y, incy));
        // The call under test.
    TEST(cudaDeviceSynchronize());

    FOR_EACH(n, 1, 1, expect("y", i * incy, y[i * incy], y_compact[i]));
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
    return !is_right(right_incx) ? 2 : is_right(wrong_incx) ? 0 : 1;
}
