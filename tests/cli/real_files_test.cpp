// Kernels in files that NVRTC cannot take, with the arguments that real kernels have, and `init`.
#include "user_kernel.h"

namespace {

class RealFiles : public UserKernelTest {
protected:
    json init(Words arguments) {
        arguments.insert(arguments.begin(),
                         {"init", "--out", "made.json", "--toolkit", test_toolkits()[0]});
        std::filesystem::remove(folder.path() / "made.json");
        written = culimit(arguments);
        EXPECT_EQ(written.code, 0) << written.err;
        json scenario = json::parse(folder.read("made.json"));
        EXPECT_EQ(schema_errors(scenario, "scenario.schema.json"), "");
        return scenario["cases"];
    }

    void use_file(const std::string& name) {
        std::filesystem::copy("tests/user_code/" + name, folder.path());
    }

    Finished written;
};

} // namespace

TEST_F(RealFiles, NvccTakesWhatNvrtcRefuses) {
    use_file("with_vector.cu");
    json one = init({"with_vector.cu"})[0];
    EXPECT_EQ(one["params"]["args"][2]["check"], "repeats");
    one["params"]["args"][3]["scalar"] = "f64";
    EXPECT_TRUE(has(check(one.dump()).err,
                    "in saxpy(float const*, float const*, float*, float, unsigned long)"));
    folder.write("s.json", R"({"cases": [)" + one.dump() + "]}");
    use_fake_nvrtc();
    EXPECT_TRUE(has(culimit({"check", "s.json", device_flags[0], device_flags[1]}).err,
                    "there is no nvcc to try"));
}

TEST_F(RealFiles, ACrashOfTheCompilerIsNoMistakeOfTheUsers) {
    folder.write("k.cu", "#include <complex>\n");
    folder.write("toolkit/bin/nvcc",
                 "#!/bin/sh\necho \"nvcc error   : 'cicc' died due to signal 11\"; exit 11\n");
    shell("chmod +x toolkit/bin/nvcc && ln -s '" + (build_folder() / "fake-nvrtc/lib").string() +
          "' toolkit/lib");
    device_flags = {"--toolkit", "toolkit"};
    const Finished run = run_cases(scale_case().dump());
    EXPECT_EQ(run.code, 3);
    EXPECT_TRUE(has(run.err, "the compiler crashed: nvcc"));
}

TEST_F(RealFiles, PtxAndCubinsAreHeldAgainstTheirArguments) {
    ASSERT_EQ(
        shell("'" + test_toolkits()[0] + "/bin/nvcc' -arch=sm_90 -cubin --keep -o k.cubin k.cu")
            .code,
        0);
    for (const char* const file : {"k.ptx", "k.cubin"}) {
        json one = scale_case();
        one["params"]["source"] = file;
        EXPECT_EQ(check(one.dump()).code, 0) << file;
        one["params"]["args"][2]["scalar"] = "i64";
        EXPECT_TRUE(has(check(one.dump()).err, "the kernel's int has 4")) << file;
        one["params"]["entry"] = "scal";
        EXPECT_TRUE(has(check(one.dump()).err, "did you mean 'scale'?")) << file;
    }
    EXPECT_EQ(init({"k.ptx"}).size(), 2);
}

TEST_F(RealFiles, InitLaysOutAStructAsTheCompilerDoes) {
    folder.write("include/params.h", R"(struct Inner { char c; double d; };
        struct alignas(64) Params { bool on; const float* in; Inner inner; alignas(32) float* out;
                                    union { int a; float b; } either; short list[3]; int n; };)");
    folder.write("k.cu", R"(#include "params.h"
        __global__ void NAME(Params p) {
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < p.n) p.out[i] = p.in[i] * p.inner.d * p.list[2]; })");
    const json one = init({"k.cu", "-Iinclude", "-D", "NAME=copy", "--entry", "copy"})[0];
    EXPECT_EQ(one["params"]["options"], json({"-Iinclude", "-DNAME=copy"}));
    const Finished run = run_cases(one.dump(), {"--filter", "*=257"});
    ASSERT_EQ(run.code, 0) << run.out << run.err << one;
    const json result = report()["cases"][0];
    EXPECT_EQ(result["checked"], 257) << result;
    EXPECT_FALSE(result.contains("proves_little"));
}

TEST_F(RealFiles, InitPrefersLaunchersAndSweepsRowsTimesColumns) {
    folder.write("k.cu", R"(#include <cuda_fp16.h>
        #include <vector>
        __global__ void norm(half* out, float* mean, const half2* in, const half* weight, int N, int C) {}
        void launch_norm(half* out, float* mean, const half2* in, const half* weight, int N, int C, cudaStream_t s) {
            norm<<<N, 32, 0, s>>>(out, mean, in, weight, N, C); }
        void on_cpu(float* out, int n) {}
        void takes_vector(std::vector<float> all, float* out) { norm<<<1, 1>>>(0, out, 0, 0, 1, 1); })");
    const json cases = init({"k.cu", "--shape", "N,C", "--shape", "C=768", "--shape", "weight=C"});
    ASSERT_EQ(cases.size(), 1);
    EXPECT_TRUE(has(written.out, "takes_vector: left out"));
    EXPECT_EQ(cases[0]["vars"], json({{"C", 768}}));
    EXPECT_TRUE(has(cases[0]["sweep"].dump(), "\"2^31 / C\",\"2^32 / C\""));
    EXPECT_EQ(cases[0]["params"]["args"], json::parse(R"([
        {"name": "out", "buffer": "f16", "shape": ["N", "C"], "check": "repeats"},
        {"name": "mean", "buffer": "f32", "count": "N", "check": "repeats"},
        {"name": "in", "buffer": "half2", "shape": ["N", "C"], "data": "repeats"},
        {"name": "weight", "buffer": "f16", "count": "C", "data": "random"},
        {"name": "N", "scalar": "i32", "value": "N"}, {"name": "C", "scalar": "i32", "value": "C"},
        {"stream": true}])"));
}

TEST_F(RealFiles, InitTakesALibraryAndCodeForTheCpu) {
    use_file("rows.cpp");
    std::filesystem::copy(build_folder() / "librows.so", folder.path());
    device_flags = {"--device", "host"};
    for (const char* const file : {"rows.cpp", "librows.so"}) {
        std::filesystem::remove_all(folder.path() / "run");
        run_cases(init({file, "--function", "wraps", "--shape", "1000x3"})[0].dump(),
                  {"--filter", "*=2^16*"});
        EXPECT_EQ(verdicts(), "pass:ok pass:ok fail:wrong_result") << file;
    }
    EXPECT_TRUE(has(culimit({"init", "librows.so", "--shape", "z=rows"}).err,
                    "--shape: unknown parameter 'z'"));
}

TEST_F(RealFiles, AKernelIsHeldAgainstAReferenceKernel) {
    json one = scale_case(R"({"params": {"entry": "stops_at_1000", "reference": "scale"}})");
    one["params"]["args"][1].merge_patch({{"expect", nullptr}, {"check", "reference"}});
    one["sweep"] = {{"n", {1000, 1001}}};
    run_cases(one.dump());
    EXPECT_EQ(verdicts(), "pass:ok fail:wrong_result");
    EXPECT_EQ(report()["cases"][0]["check"], "reference");
}

TEST_F(RealFiles, AVarMayStillHaveTheNameOfANewerKey) {
    json one = scale_case(R"({"vars": {"cluster": 2}, "sweep": {"reference": [0]}})");
    one["params"]["args"][1]["expect"] = "cluster * in(i) + reference";
    run_cases(one.dump());
    EXPECT_EQ(verdicts(), "pass:ok");
}
