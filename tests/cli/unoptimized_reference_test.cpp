// A kernel whose reference is itself, built without optimization.
#include "user_kernel.h"

#include "support/files.h"

namespace {

// The macro stands for what an optimizer changes.
constexpr const char* kTwoWays = R"(
template <int Error> __global__ void scale(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef __CUDACC_DEBUG__
    if (i < n) out[i] = 2 * in[i];
#else
    if (i < n) out[i] = 2 * in[i] * (1 + Error * 0x1p-23f);
#endif
}
)";

class UnoptimizedReference : public UserKernelTest {
protected:
    static json case_of(const std::string& entry) {
        json one = scale_case(R"({"params": {"reference": "-O0"}})");
        one["name"] = entry.substr(6);
        one["params"]["entry"] = entry;
        one["params"]["args"][1].erase("expect");
        one["params"]["args"][1]["check"] = "reference";
        return one;
    }
};

} // namespace

TEST_F(UnoptimizedReference, OnlyADifferenceBeyondRoundingFails) {
    folder.write("k.cu", kTwoWays);
    run_cases(list_of({case_of("scale<1>").dump(), case_of("scale<65536>").dump()}));
    EXPECT_EQ(verdicts(), "pass:ok fail:wrong_result");
    EXPECT_TRUE(has(report()["cases"][1]["reason"], "not as in the reference -O0"));

    ASSERT_EQ(culimit({"bundle", "run", "--out", "b.zip"}).code, 0);
    ASSERT_EQ(shell("unzip -qj b.zip '*/repro.cu' '*/unoptimized.cubin'").code, 0);
    EXPECT_TRUE(has(culimit::read_file(folder.path() / "repro.cu", culimit::kMiB),
                    R"(repro::run(scale<65536>, repro::kernel_in("unoptimized.cubin", "_Z5scale)"));
}

TEST_F(UnoptimizedReference, ItNeedsAKernelsSource) {
    folder.write("k.ptx", ".visible .entry scale() {}");
    json one = case_of("scale<1>");
    one["params"]["source"] = "k.ptx";
    const Finished refused = run_cases(one.dump());
    EXPECT_EQ(refused.code, 2);
    EXPECT_TRUE(has(refused.err, "only a kernel's source can be built again without optimization"));
}
