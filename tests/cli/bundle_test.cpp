#include "program.h"

#include "support/text.h"

#include <regex>

using Bundle = ProgramTest;

TEST_F(Bundle, AThousandFailuresGiveOneReproducerAndAnInjectedOneNone) {
    use_fake_driver();
    environment["FAKE_KERNEL"] = "vector_add";
    environment["FAKE_EFFECT"] = "do_nothing";
    run_cases(
        R"({"name": "many", "probe": "vector_add", "sweep": {"elements": {"from": 1, "to": 1000}}},
                 {"name": "crash", "probe": "grid", "inject": "crash"})");
    EXPECT_EQ(culimit({"bundle", "run", "--out", "b.zip"}).code, 0);
    EXPECT_EQ(shell("unzip -q b.zip -d b && unzip -Z1 b.zip").out,
              "ISSUE.md\nreport.json\n01-s-many/scenario.json\n01-s-many/repro.cu\n01-s-many/"
              "kernels.fatbin\n"
              "02-s-crash/scenario.json\n02-s-crash/backtrace.txt\nrun.log\n");
    const std::string issue = folder.read("b/ISSUE.md");
    for (const char* const part : {"1,000 cases went wrong in this way", "driver 999.1.2",
                                   "is untried", "nvidia-bug-report.sh"}) {
        EXPECT_TRUE(has(issue, part));
    }
    EXPECT_TRUE(has(folder.read("b/02-s-crash/backtrace.txt"), "abort"));
    EXPECT_EQ(report("b")["summary"]["fail"], 1001);
    culimit({"run", "b/01-s-many/scenario.json", "--toolkit", "embedded", "--out", "again"});
    EXPECT_EQ(verdicts("again"), "fail:wrong_result");
    EXPECT_TRUE(has(culimit({"bundle", "run", "--out", "b.zip"}).err, "never overwritten"));
}

TEST_F(Bundle, NoFileTellsWhoseMachineItWasUnlessAskedTo) {
    use_fake_driver();
    environment["CUDA_CACHE_PATH"] = "/home/someone7/cache:/scratch/someone7";
    run_cases(R"({"name": "x", "probe": "grid", "inject": "crash"})", {"--device", "GPU-a0a0a0a0"});
    json saved = report();
    saved["environment"]["host"]["name"] = "node42.example.org";
    folder.write("run/report.json", saved.dump());
    folder.write("run/run.log", folder.read("run/run.log") + "a line from node42\n");
    culimit({"bundle", "run", "--out", "clean.zip"});
    culimit({"bundle", "run", "--out", "whole.zip", "--keep-identity"});
    const std::string clean = shell("unzip -p clean.zip").out;
    const std::string whole = shell("unzip -p whole.zip").out;
    for (const char* const secret : {"someone7", "node42", "example.org", "a0a0"}) {
        EXPECT_FALSE(has(clean, secret));
        EXPECT_TRUE(has(whole, secret));
    }
}

TEST_F(Bundle, APassingRunNeedsACaseNamed) {
    run_cases(R"({"name": "x", "probe": "grid"})");
    EXPECT_EQ(culimit({"bundle", "run"}).code, 2);
    EXPECT_EQ(culimit({"bundle", "run", "--case", "s/x"}).code, 0);
}

// With the line in its header. A new probe needs a case here.
TEST_F(Bundle, AReproducerOfEveryProbeBuilds) {
    const std::string root = test_toolkits()[0];
    folder.write("lib/two.h", "constexpr int kTwo = 2;");
    folder.write("factor.h", "#include \"lib/two.h\"\nconstexpr int kFactor = kTwo;");
    folder.write("k.cu", R"(#include "factor.h"
        template <class T> __global__ void k(T* data, int n) { data[n - 1] *= kFactor * MORE; }
        int main() { k<float><<<1, 1>>>(nullptr, 1); })");
    run_cases(R"(
        {"probe": "vector_add", "params": {"elements": 1028, "type": "float2", "memory": "pinned"}},
        {"probe": "managed_fill", "params": {"elements": 99, "prefetch": true}, "sweep": {"writer": ["host", "device"]}},
        {"probe": "grid", "params": {"grid_y": 7}},
        {"probe": "index_width", "params": {"elements": 99, "access": "gather"}, "guard": "end"},
        {"probe": "memory", "params": {"bytes": 4096, "hold": "1ms"}},
        {"probe": "burn", "params": {"m": 128, "n": 128, "k": 128, "type": "bf16", "pulse": "1ms", "memory": 64},
         "sweep": {"engine": ["own", "cublas"]}},
        {"probe": "copy", "params": {"bytes": 8, "rows": 3, "to": "pinned", "from": "pageable"}},
        {"probe": "launch_limit", "params": {"amount": 16}, "sweep": {"resource": ["parameters", "cluster"]}},
        {"probe": "compiler", "params": {"first": "mul24"}},
        {"probe": "gemm", "params": {"m": 3, "n": 4, "k": 5000, "batch": 2, "type": "f16", "trans_b": true, "beta": 2},
         "sweep": {"api": ["cublas", "gemmex64", "cublaslt"]}},
        {"probe": "gemv", "params": {"m": 3, "n": 4, "incx": -2}},
        {"probe": "level1", "params": {"n": 9, "api": "cublas64"}, "sweep": {"routine": ["axpy", "iamax"]}},
        {"probe": "spmm", "params": {"m": 3, "n": 4, "k": 9}},
        {"probe": "fft", "params": {"n": 9, "batch": 2}},
        {"name": "mine", "probe": "kernel", "vars": {"n": 1},
         "params": {"source": "k.cu", "entry": "k<float>", "grid": 1, "block": 1, "options": ["-DMORE=3"],
                    "args": [{"name": "x", "buffer": "f32", "count": "n", "fill": "hash(i) % 9", "expect": "x(i) * 6", "rtol": 1e-6},
                             {"scalar": "i32", "value": "n"}]}})");
    json cases = report()["cases"];
    json probes = json::parse(culimit({"list", "--json"}).out)["probes"];
    for (json& probe : probes) {
        EXPECT_TRUE(std::any_of(cases.begin(), cases.end(), [&](json& one) {
            return one["probe"] == probe["name"];
        })) << probe["name"];
    }
    Words command{"bundle", "run", "--out", "b.zip"};
    for (json& one : cases) {
        command.insert(command.end(), {"--case", one["id"]});
    }
    ASSERT_EQ(culimit(command).code, 0);
    shell("unzip -q b.zip -d b");
    const auto sources = culimit::glob_in(folder.path(), "b/*/repro.cu");
    ASSERT_EQ(sources.size(), cases.size());
    const bool has_libraries = !culimit::glob_in(root, "include/cusparse.h").empty();
    for (const auto& source : sources) {
        // The run had no GPU, and some kernels need a recent one.
        const std::string line = std::regex_replace(
            culimit::read_lines(source).at(1).substr(std::string("// Build: ").size()),
            std::regex("=native"), "=sm_90");
        if (has_libraries || line.find(" -l") == std::string::npos) {
            const Finished built = shell(culimit::formatted(
                "cd {} && PATH={}/bin:$PATH {}", source.parent_path().string(), root, line));
            EXPECT_EQ(built.code, 0) << source << built.err;
        }
    }
    if (!has_libraries) {
        GTEST_SKIP() << root << " has no math libraries, so their reproducers were not built";
    }
}
