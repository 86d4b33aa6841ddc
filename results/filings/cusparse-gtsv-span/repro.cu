// cusparseSgtsv2: the last systems are left unsolved once the right-hand sides span 2^31 elements
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcusparse
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cusparse.h>

constexpr int64_t m = 4, n = 4;
constexpr int64_t right_ldb = 715827876, wrong_ldb = 715827884;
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
    // The reference is the same call on tightly packed operands.
    auto* dl_compact = allocate<float>(m);
    FOR_EACH(m, 1, 1, auto r = bits(0x51504046b83be4b9, i, 0, 0);
        dl_compact[i] = i < 1 ? 0 : 0.125 * sign(r) * (1 + fraction(r)) / 2);
    auto* d_compact = allocate<float>(m);
    FOR_EACH(m, 1, 1, auto r = bits(0xa14a54a05be474ce, i, 0, 0); d_compact[i] = 1.125 + 0.375 * fraction(r));
    auto* du_compact = allocate<float>(m);
    FOR_EACH(m, 1, 1, auto r = bits(0x164aa291bacff990, i, 0, 0);
        du_compact[i] = i >= m - 1 ? 0 : 0.125 * sign(r) * (1 + fraction(r)) / 2);
    auto* B_compact = allocate<float>(n * m);
    FOR_EACH(m, n, 1, auto r = bits(0x84ecd26f34d3c0f5, i, j, 0);
        B_compact[i + j * m] = sign(r) * (1 + fraction(r)) / 2);
    cusparseHandle_t handle{};
    size_t workspace_bytes_compact{};
    SETUP(cusparseCreate(&handle));
    SETUP(cusparseSgtsv2_bufferSizeExt(handle, m, n, dl_compact, d_compact, du_compact, B_compact, m,
        &workspace_bytes_compact));
    void* workspace_compact = allocate<char>(workspace_bytes_compact + 1);
    SETUP(cusparseSgtsv2(handle, m, n, dl_compact, d_compact, du_compact, B_compact, m, workspace_compact));

    auto* dl = allocate<float>(m);
    FOR_EACH(m, 1, 1, auto r = bits(0x51504046b83be4b9, i, 0, 0);
        dl[i] = i < 1 ? 0 : 0.125 * sign(r) * (1 + fraction(r)) / 2);
    auto* d = allocate<float>(m);
    FOR_EACH(m, 1, 1, auto r = bits(0xa14a54a05be474ce, i, 0, 0); d[i] = 1.125 + 0.375 * fraction(r));
    auto* du = allocate<float>(m);
    FOR_EACH(m, 1, 1, auto r = bits(0x164aa291bacff990, i, 0, 0);
        du[i] = i >= m - 1 ? 0 : 0.125 * sign(r) * (1 + fraction(r)) / 2);
    auto* B = allocate<float>((n - 1) * ldb + m, B_margin);
    FOR_EACH(m, n, 1, auto r = bits(0x84ecd26f34d3c0f5, i, j, 0); B[i + j * ldb] = sign(r) * (1 + fraction(r)) / 2);
    size_t workspace_bytes{};
    TEST(cusparseSgtsv2_bufferSizeExt(handle, m, n, dl, d, du, B, ldb, &workspace_bytes));
    void* workspace = allocate<char>(workspace_bytes + 1);
    TEST(cusparseSgtsv2(handle, m, n, dl, d, du, B, ldb, workspace)); // The call under test.
    TEST(cudaDeviceSynchronize());

    FOR_EACH(m, n, 1, double right = B_compact[i + j * m];
        expect("B", i + j * ldb, B[i + j * ldb], right, 4.64e-06 * (1 + fabs(right))));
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
