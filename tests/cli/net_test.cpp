// The guard net.
#include "reproducers.h"
#include "user_kernel.h"

namespace {

using Net = ReproducerTest;
using KernelInNet = UserKernelTest;

// The planted faults wrap an index of C at 2^32, and one of a vector's factor at 2^31.
const std::string kWideOutput = R"({"probe": "gemm", "guard": "net",
    "params": {"api": "cublas64", "m": 2, "n": 3, "k": 4, "ldc": "2^31"}})";

} // namespace

TEST_F(Net, AWriteFarOutsideABufferIsCaughtWithNoFault) {
    run_cases(R"({"probe": "vector_add", "guard": "net", "params": {"bounds_check": false},
                  "sweep": {"elements": [1024, 1025, 2048]}})");
    EXPECT_EQ(verdicts(), "pass:ok fail:out_of_bounds pass:ok");
}

TEST_F(Net, AWideOperandNeedsLittleMemoryAndAWrappedIndexShows) {
    const std::string cases = kWideOutput + R"(, {"name": "input", "probe": "gemm", "guard": "net",
                            "params": {"m": 1, "n": 1, "k": 3, "lda": "2^30"}},
                           {"name": "after", "probe": "gemm", "guard": "net",
                            "params": {"m": 2, "n": 3, "k": 4, "ldc": "2^30"}})";
    run_cases(cases, {"--max-memory", "64MiB"});
    EXPECT_EQ(verdicts(), "pass:ok pass:ok pass:ok");
    std::filesystem::remove_all(folder.path() / "run");
    environment["FAKE_BLAS"] = "planted";
    run_cases(cases, {"--max-memory", "64MiB"});
    EXPECT_EQ(verdicts(), "fail:wrong_result fail:wrong_result pass:ok");
    const json wrapped = report()["cases"][0];
    EXPECT_EQ(wrapped["last_bad"], (1L << 32) + 1);
    EXPECT_TRUE(has(wrapped["reason"], "left unwritten"));
}

TEST_F(Net, AWriteIntoTheGapOfAWideOperandIsCaught) {
    environment["FAKE_BLAS"] = "write_gap";
    run_cases(kWideOutput);
    EXPECT_EQ(verdicts(), "fail:out_of_bounds");
}

TEST_F(Net, ADeviceThatCannotMapMemorySkipsIt) {
    environment["FAKE_VIRTUAL_MEMORY"] = "0";
    EXPECT_EQ(run_cases(kWideOutput).code, 3);
    EXPECT_EQ(verdicts(), "skip:not_run");
}

TEST_F(Net, ItsReproducerBuildsAndShowsTheFault) {
    run_cases(kWideOutput);
    ASSERT_NO_FATAL_FAILURE(build_with(test_toolkits()[0] + "/bin"));
    ASSERT_NO_FATAL_FAILURE(compile_with(std::filesystem::path(stand_in_nvcc()).parent_path()));
    const Finished sound = run_reproducer();
    EXPECT_EQ(sound.code, 0) << sound.out << sound.err;
    for (const char* const fault : {"planted", "write_gap"}) {
        environment["FAKE_BLAS"] = fault;
        EXPECT_EQ(run_reproducer().code, 1) << fault;
    }
}

TEST_F(KernelInNet, AFarReadGivesPoisonAndAFarWriteIsCaught) {
    folder.write("k.cu", R"(
__global__ void scale(const float* in, float* out, int n, long long read, long long write) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 2 * in[i + read];
    if (i == 0 && write != 0) out[write] = 1;
})");
    json one = scale_case(
        R"({"guard": "net", "sweep": {"read": [0, "-2^31"], "write": [0, "-2^31", "2^32"]}})");
    one["params"]["args"].push_back({{"scalar", "i64"}, {"value", "read"}});
    one["params"]["args"].push_back({{"scalar", "i64"}, {"value", "write"}});
    run_cases(one.dump());
    EXPECT_EQ(verdicts(), "pass:ok fail:out_of_bounds fail:out_of_bounds "
                          "fail:wrong_result fail:wrong_result fail:wrong_result");
}
