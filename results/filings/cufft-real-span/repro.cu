// cufftExecR2C: wrong results once the input or the output of a real transform spans 2^32 elements
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcufft
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cufftXt.h>

constexpr int64_t n = 4, inembed2 = 1, ostride = 1, onembed2 = 1;
constexpr int64_t right_istride = 1431655765, wrong_istride = 1431655767;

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

// The real or imaginary part of a chirp x[t] = exp(i pi t (t + c) / n), or of its transform over sqrt(n), which is
// exp(i pi (n - (c - 2k)^2) / 4n). Each dimension gives one such factor. A `turn` of -1 mirrors the index.
__device__ double chirp(bool is_transform, int64_t n, int64_t n2, int64_t n3, uint64_t seed, int64_t i, int64_t j,
                        int part, int turn = 1) {
    const int64_t lengths[] = {n, n2, n3}, places[] = {i, j % n2, j / n2}, points = n * n2 * n3;
    int64_t phase = 0;
    for (int64_t axis = 0; axis < 3; ++axis) {
        const __int128 length = lengths[axis], t = (length + turn * places[axis]) % length;
        const __int128 c = length % 2 + 2 * __umul64hi(mix(seed + (axis << 40)), length), d = c - 2 * t;
        phase += points / length * (is_transform ? 9 * length - d * d % (8 * length) : 4 * t * (t + c) % (8 * length));
    }
    return -cospi(double(phase % (8 * points) - (4 + 2 * part) * points) / (4 * points));
}

// A complex array is held as real and imaginary parts in turn.
#define FOR_EACH_PART(rows, columns, count, ...) FOR_EACH(rows, columns, count, for (int part : {0, 1}) { __VA_ARGS__; })

bool is_right(int64_t istride) {
    printf("istride = %ld:\n", istride);
    const int64_t inembed = n, onembed = n / 2 + 1, idist = (istride * inembed) * inembed2,
        odist = (ostride * onembed) * onembed2;
    auto* in = allocate<float>((n - 1) * istride + 1);
    FOR_EACH(n, 1, 1, double size = 1 + 2 % 3;
        in[i * istride] = size * chirp(false, n, 1, 1, 0x6ef823b2a11620df, i, 0, 0));
    auto* out = allocate<float>(2 * ((n / 2) * ostride + 1));
    cufftHandle plan{};
    long long lengths = {n}, input_lengths = {inembed}, output_lengths = {onembed};
    size_t workspace_bytes{};
    TEST(cufftCreate(&plan));
    TEST(cufftSetAutoAllocation(plan, 0));
    TEST(cufftMakePlanMany64(plan, 1, &lengths, &input_lengths, istride, idist, &output_lengths, ostride, odist,
        CUFFT_R2C, 1, &workspace_bytes));
    void* workspace = allocate<char>(workspace_bytes + 1);
    TEST(cufftSetWorkArea(plan, workspace));
    TEST(cufftExecR2C(plan, in, (cuComplex*)out)); // The call under test.
    TEST(cudaDeviceSynchronize());

    FOR_EACH_PART(n / 2 + 1, 1, 1, double size = sqrt(double(n)) * (1 + 2 % 3); int64_t at = 2 * (i * ostride) + part;
        expect("out", at, out[at], size * ((chirp(true, n, 1, 1, 0x6ef823b2a11620df, i, 0,
        part) + (1 - 2 * part) * chirp(true, n, 1, 1, 0x6ef823b2a11620df, i, 0, part, -1)) / 2), 1.91e-06 * size));
    unsigned long long wrong;
    SETUP(cudaGetLastError() | cudaMemcpyFromSymbol(&wrong, wrong_elements, sizeof wrong));
    for (; !allocations.empty(); allocations.pop_back()) SETUP(cudaFree(allocations.back()));
    printf(wrong ? "  %llu wrong\n" : "  all right\n", wrong);
    return wrong == 0;
}

int main() {
    setbuf(stdout, nullptr);
    int version[3];
    for (int part : {0, 1, 2}) SETUP(cufftGetProperty(libraryPropertyType(part), &version[part]));
    printf("cufft %d.%d.%d\n", version[0], version[1], version[2]);
    return !is_right(right_istride) ? 2 : is_right(wrong_istride) ? 0 : 1;
}
