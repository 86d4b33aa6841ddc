// A reproducer of each probe is built by nvcc, and also built for the CPU and run on the stand-ins.
#include "reproducers.h"

#include "probes/probe.h"
#include "support/environment_variable.h"

namespace {

struct Example {
    std::string name;
    std::string entry;
    // What makes the stand-ins go wrong, and what the reproducer then prints. With none it is not
    // run.
    std::map<std::string, std::string> fault;
    std::string complaint;
};

std::ostream& operator<<(std::ostream& stream, const Example& example) {
    return stream << example.name;
}

std::map<std::string, std::string> idle(const std::string& kernel) {
    return {{"FAKE_KERNEL", kernel}, {"FAKE_EFFECT", "do_nothing"}};
}

const std::map<std::string, std::string> kDroppedTerm{{"FAKE_BLAS", "drop_term"},
                                                      {"FAKE_TERM", "-1"}};

std::string burn_by(const std::string& engine, const std::string& type) {
    return culimit::formatted(
        R"({{"probe": "burn", "params": {{"m": 128, "n": 128, "k": 128, "type": "{}", "pulse": "1ms", "memory": 64, "engine": "{}"}}}})",
        type, engine);
}

std::string gemm_by(const std::string& api) {
    return R"({"probe": "gemm", "params": {"m": 3, "n": 4, "k": 5000, "batch": 2, "type": "f16", "trans_b": true, "beta": 2, "api": ")" +
           api + "\"}}";
}

// A new probe needs one. A new routine does not, since tests/routines/ finds it.
const std::vector<Example> kExamples{
    {"vector_add",
     R"({"probe": "vector_add", "params": {"elements": 1028, "type": "float2", "memory": "pinned"}})",
     idle("vector_add"), "c: 1028 of 1028 are wrong, the first at 0"},
    {"managed_fill_by_host",
     R"({"probe": "managed_fill", "params": {"elements": 99, "prefetch": true}})"},
    {"managed_fill_by_device",
     R"({"probe": "managed_fill", "params": {"elements": 99, "prefetch": true, "writer": "device"}})",
     idle("index_width"), "data: 99 of 99"},
    {"grid",
     R"({"probe": "grid", "params": {"grid_y": 7}})",
     {{"FAKE_KERNEL", "grid"}, {"FAKE_EFFECT", "drop_last_block"}},
     "expected 7, actual 6"},
    {"index_width",
     R"({"probe": "index_width", "params": {"elements": 99, "access": "gather"}, "guard": "end"})",
     idle("index_width"), "out: 99 of 99"},
    {"memory",
     R"({"probe": "memory", "params": {"bytes": 4096, "hold": "1ms"}})",
     {{"FAKE_KERNEL", "sweep"}, {"FAKE_EFFECT", "stick_bit"}, {"FAKE_STUCK_WORD", "9"}},
     "such as 9:"},
    {"burn_on_tensor_cores", burn_by("own", "bf16")},
    {"burn", burn_by("own", "f32"), idle("multiply"), "C: 16384 of 16384"},
    {"burn_by_cublas", burn_by("cublas", "bf16"), kDroppedTerm, "C: 16384 of 16384"},
    {"burn_in_fp8", burn_by("cublas", "fp8"), kDroppedTerm, "C: 16384 of 16384"},
    {"sm_storage", R"({"probe": "sm_storage"})", idle("hold_in_shared"), "memory: "},
    {"consensus",
     R"({"probe": "consensus", "params": {"steps": 1, "burn": 0}})",
     {{"FAKE_WEAK_SM", "2"}},
     "f64: thread 40 of SM 2"},
    {"link_to_host",
     R"({"probe": "link", "params": {"bytes": 4096}})",
     {{"FAKE_BAD_WIDTH", "4096"}, {"FAKE_WIDTH_ERROR", "-8"}},
     "memory: 1 of 512"},
    {"link_to_peers", R"({"probe": "link", "params": {"bytes": 4096, "to": "peers"}})"},
    {"copy",
     R"({"probe": "copy", "params": {"bytes": 9, "rows": 3, "to": "pinned", "from": "pageable"}})",
     {{"FAKE_BAD_WIDTH", "9"}, {"FAKE_WIDTH_ERROR", "1"}},
     "the guard zone beside target: 1 of"},
    {"memset",
     R"({"probe": "copy", "params": {"bytes": 10, "from": "memset16"}})",
     {{"FAKE_BAD_WIDTH", "10"}, {"FAKE_WIDTH_ERROR", "-2"}},
     "target: 2 of 10"},
    {"parameters",
     R"({"probe": "launch_limit", "params": {"amount": 16, "resource": "parameters"}})",
     idle("use_resource"), "out: 8 of 8"},
    {"cluster", R"({"probe": "launch_limit", "params": {"amount": 16, "resource": "cluster"}})"},
    {"compiler",
     R"({"probe": "compiler", "params": {"first": "mul24", "second": "add"}})",
     {{"FAKE_KERNEL", "_Z8evaluate"}, {"FAKE_EFFECT", "do_nothing"}},
     "actual 0"},
    {"gemm", gemm_by("cublas"), kDroppedTerm, "24 wrong"},
    {"gemm_ex", gemm_by("gemmex64"), kDroppedTerm, "24 wrong"},
    {"gemm_lt", gemm_by("cublaslt"), kDroppedTerm, "24 wrong"},
    {"gemv", R"({"probe": "gemv", "params": {"m": 3, "n": 4, "incx": -2, "incy": 4}})",
     kDroppedTerm, "3 wrong"},
    {"axpy", R"({"probe": "level1", "params": {"n": 9, "api": "cublas64"}})", kDroppedTerm,
     "9 wrong"},
    {"iamax", R"({"probe": "level1", "params": {"n": 9, "api": "cublas64", "routine": "iamax"}})",
     kDroppedTerm, "and should be 9"},
    {"spmm",
     R"({"probe": "spmm", "params": {"m": 3, "n": 4, "k": 9}})",
     {{"FAKE_BLAS", "internal_error"}},
     "error 14 from cusparseSpMM("},
    {"fft", R"({"probe": "fft", "params": {"n": 9, "batch": 2}})", kDroppedTerm, "out[0] is"},
    {"kernel", R"({"name": "mine", "probe": "kernel", "vars": {"n": 1},
         "params": {"source": "k.cu", "entry": "k<float>", "grid": 1, "block": 1, "options": ["-DMORE=3"],
                    "args": [{"name": "x", "buffer": "f32", "count": "n", "fill": "1 + hash(i) % 9", "expect": "x(i) * 6", "rtol": 1e-6},
                             {"scalar": "i32", "value": "n"}]}})",
     idle("_Z1kIf"), "x: 1 of 1"},
    {"call",
     R"({"name": "mine", "probe": "call", "params": {"library": "librows.so", "function": "right",
         "args": [{"name": "x", "buffer": "f32", "shape": [300, 2], "data": "repeats", "offset": 1},
                  {"name": "y", "buffer": "f32", "shape": [300, 2], "check": "repeats"},
                  {"scalar": "i64", "value": 300}, {"scalar": "i64", "value": 2}]}})"}};

class Reproducer : public ReproducerTest, public testing::WithParamInterface<Example> {
protected:
    void SetUp() override {
        folder.write("lib/two.h", "constexpr int kTwo = 2;");
        folder.write("factor.h", "#include \"lib/two.h\"\nconstexpr int kFactor = kTwo;");
        folder.write("k.cu",
                     "#include \"factor.h\"\n"
                     "template <class T> __global__ void k(T* data, int n) { data[n - 1] *= "
                     "kFactor * MORE; }\n"
                     "#ifdef __CUDACC__\nint main() { k<float><<<1, 1>>>(nullptr, 1); }\n#endif\n");
        std::filesystem::copy(build_folder() / "librows.so", folder.path());
        run_cases(GetParam().entry);
    }
};

} // namespace

TEST_P(Reproducer, BuildsWithNvcc) {
    const auto probe_of = [](const Example& one) {
        return json::parse(one.entry)["probe"].get<std::string>();
    };
    if (culimit::environment_variable("CULIMIT_TEST_THOROUGH").empty() &&
        std::ranges::find(kExamples, probe_of(GetParam()), probe_of)->name != GetParam().name) {
        GTEST_SKIP() << "only --thorough builds a second example of a probe with nvcc";
    }
    build_with(test_toolkits()[0] + "/bin");
}

using RunnableReproducer = Reproducer;

TEST_P(RunnableReproducer, Exits0WhereAllIsRightAnd1OnAFault) {
    ASSERT_NO_FATAL_FAILURE(build_for_cpu());
    const Finished sound = run_reproducer();
    EXPECT_EQ(sound.code, 0) << sound.out << sound.err;
    EXPECT_TRUE(has(sound.out, "all right"));
    environment.insert(GetParam().fault.begin(), GetParam().fault.end());
    const Finished faulty = run_reproducer();
    EXPECT_EQ(faulty.code, 1) << faulty.out << faulty.err;
    EXPECT_TRUE(has(faulty.out, GetParam().complaint));
}

std::vector<Example> runnable_examples() {
    std::vector<Example> runnable = kExamples;
    std::erase_if(runnable, [](const Example& example) { return example.fault.empty(); });
    return runnable;
}

INSTANTIATE_TEST_SUITE_P(Of, Reproducer, testing::ValuesIn(kExamples),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Of, RunnableReproducer, testing::ValuesIn(runnable_examples()),
                         testing::PrintToStringParamName());

using Reproducers = ReproducerTest;

TEST_F(Reproducers, EveryProbeThatIsNoRoutineHasAnExample) {
    for (const culimit::Probe& probe : culimit::all_probes()) {
        // Only nvcc builds a program's, in compiler_hunt_test.cpp, and a batch of programs or a
        // collective has none. An operator's is a script, which tests/torch runs.
        if (probe.name == culimit::kProgramProbe || probe.name == culimit::kProgramsProbe ||
            probe.name == culimit::kOperatorProbe || probe.name == culimit::kCollectiveProbe) {
            continue;
        }
        EXPECT_TRUE(probe.kernels == "content" ||
                    std::any_of(kExamples.begin(), kExamples.end(),
                                [&](const Example& example) {
                                    return json::parse(example.entry)["probe"] == probe.name;
                                }))
            << probe.name;
    }
}

TEST_F(Reproducers, VerifyConfirmsAFaultAndSaysSoWhenItHasGone) {
    environment["CUDA_HOME"] = build_folder() / "fake-toolkit";
    environment["LIBRARY_PATH"] = build_folder() / "fake-toolkit/lib";
    environment.insert(kDroppedTerm.begin(), kDroppedTerm.end());
    EXPECT_EQ(run_cases(gemm_by("cublaslt")).code, 1);
    const Finished confirmed = culimit({"bundle", "run", "--verify"});
    EXPECT_EQ(confirmed.code, 0) << confirmed.out << confirmed.err;
    const std::string issue = shell("unzip -p run/bundle.zip '*/ISSUE.md'").out;
    EXPECT_TRUE(has(issue, "run 5 times, and exited 1 each time: the bug reproduces"));
    EXPECT_TRUE(has(issue, "| How often | Always, in 6 runs of the case and its reproducer."));
    EXPECT_TRUE(
        has(issue, "| ldb is at least 4, the length of a stored column or row of B. | ldb = 4 |"));
    environment.erase("FAKE_BLAS");
    EXPECT_EQ(culimit({"bundle", "run", "--verify", "--out", "gone.zip"}).code, 3);
    EXPECT_TRUE(has(shell("unzip -p gone.zip '*/ISSUE.md'").out,
                    "exited 0 each time: that is NOT how the case ended"));
}
