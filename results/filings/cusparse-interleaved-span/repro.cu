// cusparseSgtsvInterleavedBatch: wrong solutions once the batch holds over 2^31 elements
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcusparse
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cusparse.h>

constexpr int64_t m = 4;
constexpr int64_t right_batchCount = 536870904, wrong_batchCount = 536870920;
// A wrapped offset lands in this spare memory beside an array. With 0, it may be an illegal address.
constexpr int64_t dl_margin = 1L << 31, d_margin = 1L << 31, du_margin = 1L << 31, x_margin = 1L << 31;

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

bool is_right(int64_t batchCount) {
    printf("batchCount = %ld:\n", batchCount);
    // The reference is the same call on tightly packed operands.
    auto* dl_compact = allocate<float>(m * 127);
    FOR_EACH(m, 127, 1, auto r = bits(0xf5c1619c8b2ad7fd, i, j, 0);
        dl_compact[i * 127 + j] = i < 1 ? 0 : 0.125 * sign(r) * (1 + fraction(r)) / 2);
    auto* d_compact = allocate<float>(m * 127);
    FOR_EACH(m, 127, 1, auto r = bits(0x3565ce389c511b05, i, j, 0);
        d_compact[i * 127 + j] = 1.125 + 0.375 * fraction(r));
    auto* du_compact = allocate<float>(m * 127);
    FOR_EACH(m, 127, 1, auto r = bits(0x6c2dba7ac4d9e3c0, i, j, 0);
        du_compact[i * 127 + j] = i >= m - 1 ? 0 : 0.125 * sign(r) * (1 + fraction(r)) / 2);
    auto* x_compact = allocate<float>(m * 127);
    FOR_EACH(m, 127, 1, auto r = bits(0x6d660976ecde9d6d, i, j, 0);
        x_compact[i * 127 + j] = sign(r) * (1 + fraction(r)) / 2);
    cusparseHandle_t handle{};
    size_t workspace_bytes_compact{};
    SETUP(cusparseCreate(&handle));
    SETUP(cusparseSgtsvInterleavedBatch_bufferSizeExt(handle, 0, m, dl_compact, d_compact, du_compact, x_compact, 127,
        &workspace_bytes_compact));
    void* workspace_compact = allocate<char>(workspace_bytes_compact + 1);
    SETUP(cusparseSgtsvInterleavedBatch(handle, 0, m, dl_compact, d_compact, du_compact, x_compact, 127,
        workspace_compact));

    auto* dl = allocate<float>(m * batchCount, dl_margin);
    FOR_EACH(m, batchCount, 1, auto r = bits(0xf5c1619c8b2ad7fd, i, j % 127, 0);
        dl[i * batchCount + j] = i < 1 ? 0 : 0.125 * sign(r) * (1 + fraction(r)) / 2);
    auto* d = allocate<float>(m * batchCount, d_margin);
    FOR_EACH(m, batchCount, 1, auto r = bits(0x3565ce389c511b05, i, j % 127, 0);
        d[i * batchCount + j] = 1.125 + 0.375 * fraction(r));
    auto* du = allocate<float>(m * batchCount, du_margin);
    FOR_EACH(m, batchCount, 1, auto r = bits(0x6c2dba7ac4d9e3c0, i, j % 127, 0);
        du[i * batchCount + j] = i >= m - 1 ? 0 : 0.125 * sign(r) * (1 + fraction(r)) / 2);
    auto* x = allocate<float>(m * batchCount, x_margin);
    FOR_EACH(m, batchCount, 1, auto r = bits(0x6d660976ecde9d6d, i, j % 127, 0);
        x[i * batchCount + j] = sign(r) * (1 + fraction(r)) / 2);
    size_t workspace_bytes{};
    TEST(cusparseSgtsvInterleavedBatch_bufferSizeExt(handle, 0, m, dl, d, du, x, batchCount, &workspace_bytes));
    void* workspace = allocate<char>(workspace_bytes + 1);
    TEST(cusparseSgtsvInterleavedBatch(handle, 0, m, dl, d, du, x, batchCount, workspace)); // The call under test.
    TEST(cudaDeviceSynchronize());

    FOR_EACH(m, batchCount, 1, double right = x_compact[i * 127 + j % 127]; int64_t at = i * batchCount + j;
        expect("x", at, x[at], right, 9.28e-06 * (1 + fabs(right))));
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
    return !is_right(right_batchCount) ? 2 : is_right(wrong_batchCount) ? 0 : 1;
}
