// Real NVRTCs, named by CULIMIT_TEST_TOOLKITS, with the fake driver to take what they compile.
#include "program.h"

#include "model/user_code/signature.h"
#include "support/embedded.h"

namespace {

const std::string kOneCase = R"({"probe": "grid"})";

// Every kernel that nvcc has put into the fatbin, whose PTX is not compressed.
void expect_every_kernel_in(const std::string& ptx) {
    const auto built_in = culimit::entries_in(culimit::embedded_file("kernels.fatbin").content);
    EXPECT_GT(built_in.size(), 30);
    const auto compiled = culimit::entries_in(ptx);
    for (const std::string& kernel : built_in) {
        EXPECT_TRUE(culimit::contains(compiled, kernel)) << kernel;
    }
}

class Toolkits : public ProgramTest {
protected:
    void SetUp() override {
        use_fake_driver();
        device_flags.clear();
    }

    json nvrtc_of(const std::string& root) {
        return json::parse(culimit({"info", "--json", "--toolkit", root}).out)
            .at("toolkits")
            .at(0)
            .at("components")
            .at("nvrtc");
    }

    Words roots = test_toolkits();
};

} // namespace

TEST_F(Toolkits, EachCompilesEveryKernelAndGetsItsOwnReport) {
    Words flags{"--toolkit", "embedded"};
    for (const std::string& root : roots) {
        flags.insert(flags.end(), {"--toolkit", root});
        environment["LD_LIBRARY_PATH"] += ":" + root + "/lib";
    }
    std::filesystem::copy(build_folder() / "librows.so", folder.path());
    folder.write("empty.py", "");
    // A run compiles the groups of kernels that its probes name. These cases are too large to run.
    const Finished run = run_cases(kOneCase + R"(, {"probe": "fft", "params": {"n": "2^36"}},
        {"probe": "SpMV", "params": {"m": "2^36", "n": 8, "index": "i64"}},
        {"probe": "gemm", "params": {"api": "cublaslt", "m": "2^36", "n": 8, "k": 8}},
        {"probe": "copy", "params": {"bytes": "2^40"}}, {"probe": "burn", "params": {"memory": "2^40"}},
        {"probe": "sm_storage", "expect": "fault"}, {"probe": "consensus", "expect": "fault"}, {"probe": "collective"},
        {"probe": "operator", "expect": "fault",
         "params": {"python": "empty.py", "function": "f", "axis": "N", "length": 99}},
        {"probe": "call", "params": {"library": "librows.so", "function": "right"}, "expect": "fault"})",
                                   flags);
    EXPECT_EQ(run.code, 0) << run.err;
    EXPECT_EQ(report("run/gpu0-embedded")["environment"]["toolkit"]["kernels"], "embedded");
    std::map<std::string, json> by_root;
    for (const auto& file : culimit::glob_in(folder.path(), "run/*/report.json")) {
        json toolkit = report("run" / file.parent_path().filename())["environment"]["toolkit"];
        by_root[toolkit.value("root", "")] = toolkit;
        if (toolkit["kernels"] == "nvrtc") {
            expect_every_kernel_in(
                culimit::read_file(file.parent_path() / "code/kernels.ptx", culimit::kGiB));
        }
    }
    for (const std::string& root : roots) {
        json& toolkit = by_root[std::filesystem::canonical(root)];
        EXPECT_EQ(toolkit["code"], "cubin") << root;
        EXPECT_EQ(toolkit["components"]["nvrtc"], nvrtc_of(root));
        EXPECT_TRUE(has(toolkit["components"]["nvrtc"]["path"], std::filesystem::canonical(root)));
        const std::string version = toolkit["components"]["nvrtc"]["version"];
        EXPECT_EQ(std::count(version.begin(), version.end(), '.'), 2);
    }
}

// The fake driver runs none of what is compiled, and that must show.
TEST_F(Toolkits, EachCompilesATrialOfEveryKind) {
    for (const std::string& root : roots) {
        std::filesystem::remove_all(folder.path() / "run");
        run_cases(
            R"({"probe": "compiler", "params": {"first": "mul24"}, "sweep": {"operands": ["runtime", "constant", "masked", "folded"]}})",
            {"--toolkit", root});
        json cases = report()["cases"];
        EXPECT_EQ(cases.size(), 4);
        for (json& one : cases) {
            EXPECT_EQ(one["verdict"], "fail") << one;
            EXPECT_EQ(one["unwritten"], one["checked"]) << one;
            EXPECT_FALSE(one.contains("known")) << one;
        }
    }
}

TEST_F(Toolkits, AGpuNewerThanTheToolkitGetsPtx) {
    environment["FAKE_ARCHITECTURE"] = "990";
    EXPECT_EQ(run_cases(kOneCase, {"--toolkit", roots[0]}).code, 0);
    EXPECT_EQ(report()["environment"]["toolkit"]["code"], "ptx");
}

TEST_F(Toolkits, OneThatCannotServeGetsASentence) {
    environment["FAKE_CUDA_VERSION"] = "11080";
    const Finished run = run_cases(kOneCase, {"--toolkit", roots[0]});
    EXPECT_EQ(run.code, 3);
    EXPECT_TRUE(has(run.err, "too new for this driver, which supports CUDA up to 11.8"));
    environment["FAKE_CUDA_VERSION"] = "13000";
    environment["FAKE_ARCHITECTURE"] = "30";
    EXPECT_TRUE(has(culimit({"run", "s.json", "--toolkit", roots[0]}).err, "too new for this GPU"));
}

TEST_F(Toolkits, WithNoneNamedTheEnvironmentsIsUsed) {
    environment["CUDA_HOME"] = roots.back();
    run_cases(kOneCase);
    EXPECT_EQ(report()["environment"]["toolkit"]["components"]["nvrtc"], nvrtc_of(roots.back()));
}
