// .cu files as people write them, their mistakes, and `init`. None of it needs a GPU.
#include "user_kernel.h"

namespace {

class KernelSource : public UserKernelTest {
protected:
    // What `check` says of a case of kScale with one value replaced.
    std::string mistake_with(const std::string& pointer, const json& value) {
        json one = scale_case();
        one[json::json_pointer(pointer)] = value;
        const Finished checked = check(one.dump());
        EXPECT_EQ(checked.code, 2) << pointer << value;
        return checked.err;
    }
};

constexpr const char* kWithHostCode = R"(#include <cuda_runtime.h>
#include <cstdint>
#include <stdint.h>
#include <stdio.h>
#include <vector>
#include "my lib/twice.cuh"
#include <offset.h>
#include <cublas_v2.h>
#include <iostream>
)"
                                      "using std::cout;\n"
                                      R"(
struct Padded { int unused; int value; int on_host() { return value; } };
static_assert(sizeof(Padded) == 8, "a field went with the host's function");
class Timer { float start; public: Timer() {} };
static std::vector<float> all;

namespace image {
template <typename T> __global__ void __launch_bounds__(TILE) scale(const T* __restrict__ in, T* out, int32_t n) {
    extern __shared__ float tile[];
    const std::int64_t i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = i < n ? in[i] : 0;
    __syncthreads();
    if (i < n) out[i] = twice(tile[threadIdx.x]) + kOffset;
}
}
extern "C" __global__ void plain(const float* in, float* out, uint32_t n) { printf("%u", n); }

int main() {
    std::vector<float> values(9);
    image::scale<float><<<1, 9>>>(values.data(), values.data(), 9);
}
)";

} // namespace

TEST_F(KernelSource, EveryToolkitCompilesAFileWithIncludesTemplatesAndHostCode) {
    folder.write("k.cu", std::string("\xef\xbb\xbf") + kWithHostCode);
    folder.write("my lib/twice.cuh",
                 "#pragma once\r\n__device__ inline float twice(float x) { return 2 * x; }\r\n");
    folder.write("include/offset.h", "constexpr int kOffset = 0;");
    const json one = scale_case(R"({"sweep": {"entry": ["image::scale<float>", "plain"]},
        "params": {"entry": null, "options": ["-DTILE=256", "-Iinclude", "-O3", "--use_fast_math"]}})");
    for (const std::string& root : test_toolkits()) {
        const Finished checked = check(one.dump(), root);
        EXPECT_EQ(checked.code, 0) << root << checked.err;
    }
}

TEST_F(KernelSource, TheToolkitsOwnHeadersAreFound) {
    folder.write("k.cu", R"(#include <cuda_fp16.h>
        #include <cuda_bf16.h>
        #include <cooperative_groups.h>
        #include <cstddef>
        #include <limits>
        static_assert(std::numeric_limits<short>::max() == 32767);
        __global__ void widen(const __half* in, __nv_bfloat16* out, __half factor) {
            *out = __float2bfloat16(__half2float(__hmul(*in, factor))); })");
    const auto taking = [](const std::string& type) {
        return small_case("x", "widen", 1,
                          R"({"name": "in", "buffer": ")" + type + R"json(", "count": 1, "fill": 3},
                             {"buffer": "bf16", "count": 1, "expect": "in(i) * 0.5f"},
                             {"scalar": "f16", "value": 0.5})json");
    };
    const Finished checked = check(taking("f16"));
    EXPECT_EQ(checked.code, 0) << checked.err;
    EXPECT_TRUE(
        has(check(taking("bf16")).err, "a buffer of bf16 is given for the kernel's __half"));
}

TEST_F(KernelSource, EveryToolkitCompilesTheShippedKernels) {
    environment.clear();
    for (const std::string& root : test_toolkits()) {
        const Finished checked = culimit({"check", "kernel-pitfalls", "--toolkit", root});
        EXPECT_EQ(checked.code, 0) << root << checked.err;
    }
}

TEST_F(KernelSource, ACompileErrorNamesTheUsersFileAndLine) {
    folder.write("sub/bad.cuh", "\n\n__device__ int f() { return nonsense; }\n");
    folder.write("sub/bad.cu", "#include \"bad.cuh\"\n__global__ void scale() { more }\n");
    const std::string said = mistake_with("/params/source", "sub/bad.cu");
    EXPECT_TRUE(has(said, "s.json:1: cases[0].params.source"));
    EXPECT_TRUE(has(said, "sub/bad.cuh(3): error"));
    EXPECT_TRUE(has(said, "sub/bad.cu(2): error"));
}

TEST_F(KernelSource, EachMistakeHasItsOwnMessage) {
    const std::vector<std::tuple<std::string, json, std::string>> mistakes{
        {"/params/source", "none.cu", "there is no file 'none.cu'"},
        {"/params/entry", "scal", "unknown entry 'scal'; the file has scale, stops_at_1000"},
        {"/params/args/3",
         {{"scalar", "i32"}, {"value", 1}},
         "scale(float const*, float*, int) takes 3 arguments, and 'args' has 4"},
        {"/params/args/2/scalar", "i64",
         "a scalar of i64 is passed in 8 bytes, and the kernel's int has 4"},
        {"/params/args/2/scalar", "f32", "a scalar of f32 is given for the kernel's int"},
        {"/params/args/2/value", "2^31", "2,147,483,648 does not fit the type i32"},
        {"/params/args/0/buffer", "f64", "a buffer of f64 is given for the kernel's float const*"},
        {"/params/args/0/count", "n - 1028", "'count' is 0"},
        {"/params/args/0/fill", "i % 2^24", "2^24 is XOR"},
        {"/params/args/0/fill", "in(i - 1)", "depends on itself"},
        {"/params/args/0/fill", "1); } int f() { return (1", "one C++ expression"},
        {"/params/args/0/rtol", 0.1, "apply to an 'expect'"},
        {"/params/args/1/expect", "2 * in[i]", "with round brackets"},
        {"/params/args/1/expect", "2 * inn(i)", "args[1].expect(1): error"},
        {"/params/options", {"--no-such-option"}, "--no-such-option"}};
    for (const auto& [pointer, value, message] : mistakes) {
        EXPECT_TRUE(has(mistake_with(pointer, value), message));
    }
}

TEST_F(KernelSource, AMistakeStopsARunBeforeAnythingRuns) {
    const Finished run = run_cases(R"({"probe": "grid"}, )" +
                                   scale_case(R"({"params": {"entry": "nothing"}})").dump());
    EXPECT_EQ(run.code, 2);
    EXPECT_FALSE(folder.holds("run/journal.jsonl"));
}

TEST_F(KernelSource, InitSweepsAsFarAsTheArgumentsReach) {
    folder.write("a b/k.cu", R"(
        __global__ void narrow(const float* in, float* out, float factor, int n) {}
        __global__ void twice(int*) {}
        __global__ void twice(long*) {}
        template <class T> __global__ void wide(T* data, size_t count) {})");
    environment.clear();
    const Words init{"init", "a b/k.cu", "--toolkit", test_toolkits()[0]};
    const Finished written = culimit(init);
    ASSERT_EQ(written.code, 0) << written.err;
    EXPECT_TRUE(has(written.out, "twice: left out"));
    std::map<std::string, std::int64_t> largest;
    const json listed = json::parse(
        culimit({"check", "a b/k.json", "--json", "--toolkit", test_toolkits()[0]}).out);
    for (const json& one : listed["cases"]) {
        std::int64_t& most = largest[one["params"]["entry"]];
        most = std::max(most, one["params"]["n"].get<std::int64_t>());
    }
    EXPECT_EQ(largest, (std::map<std::string, std::int64_t>{{"narrow", (1L << 31) - 1},
                                                            {"wide<float>", (1L << 32) + 1}}));
    folder.write("a b/k.json", "my edits");
    EXPECT_EQ(culimit(init).code, 2);
    EXPECT_EQ(folder.read("a b/k.json"), "my edits");
}

TEST_F(KernelSource, WhatInitWritesRunsAndFindsAnOverrun) {
    folder.write("k.cu", R"(__global__ void unchecked(float* out, int n) {
        out[blockIdx.x * blockDim.x + threadIdx.x] = 1; })");
    culimit({"init", "k.cu", device_flags[0], device_flags[1]});
    culimit(
        {"run", "k.json", "--filter", "*n=25?", "--out", "run", device_flags[0], device_flags[1]});
    EXPECT_EQ(verdicts(), "fail:out_of_bounds pass:ok fail:out_of_bounds");
}
