// What the kernel probe checks, and what it must not let pass.
#include "user_kernel.h"

using Kernel = UserKernelTest;

TEST_F(Kernel, OneCompileServesASweep) {
    const Finished run = run_cases(
        scale_case(R"({"vars": null, "sweep": {"n": [1, 255, 8192, 100001], "block": [32, 256]},
                       "params": {"block": null}})")
            .dump());
    EXPECT_EQ(run.code, 0) << run.out << run.err;
    json cases = report()["cases"];
    ASSERT_EQ(cases.size(), 8);
    for (json& one : cases) {
        EXPECT_EQ(one["checked"], one["params"]["n"]);
    }
    // Of the kernel, and of its formulas.
    EXPECT_EQ(shell("grep -c ' compiling ' run/run.log").out, "2\n");
}

TEST_F(Kernel, AnInjectedFaultIsFoundAtItsIndexAndGetsNoDiagnosis) {
    run_cases(scale_case(R"({"vars": {"n": 100000}, "inject": {"corrupt": 54321}})").dump());
    json one = report()["cases"][0];
    EXPECT_EQ(one["outcome"], "wrong_result");
    EXPECT_EQ(one["buffer"], "out");
    EXPECT_EQ(one["first_bad"], 54321);
    EXPECT_EQ(one["mismatches"], 1);
    EXPECT_FALSE(one.contains("diagnosis"));
}

TEST_F(Kernel, EveryTypePassesRightAndFailsWithOneBitFlipped) {
    folder.write("k.cu", R"(struct Bits { short bits; }; struct Byte { char bits; };
        template <class T> __global__ void set(T* out, const T* in, T last) {
        for (int i = threadIdx.x; i < 20000; i += blockDim.x) out[i] = i == 19999 ? last : in[i]; })");
    const std::map<std::string, std::string> types{
        {"i8", "signed char"}, {"u8", "unsigned char"}, {"i16", "short"}, {"u16", "unsigned short"},
        {"i32", "int"},        {"u32", "unsigned"},     {"i64", "long"},  {"u64", "unsigned long"},
        {"f16", "Bits"},       {"bf16", "Bits"},        {"f32", "float"}, {"f64", "double"},
        {"e4m3", "Byte"},      {"e5m2", "Byte"}};
    Words cases;
    for (const auto& [type, in_cpp] : types) {
        json arguments = json::parse(R"json([
            {"count": 20000, "expect": "i == 19999 ? 101 : in(i)"},
            {"name": "in", "count": 20000, "fill": "hash(i) % 201 - 100"}, {"value": 101}])json");
        arguments[0]["buffer"] = arguments[1]["buffer"] = arguments[2]["scalar"] = type;
        json one = json::parse(small_case(type, "set<" + in_cpp + ">", 64, ""));
        one["params"]["args"] = arguments;
        cases.push_back(one.dump());
        one.update({{"name", type + "-flipped"},
                    {"inject", {{"corrupt", 4321}}},
                    {"expect", {{"outcome", "wrong_result"}, {"first_bad", 4321}}}});
        cases.push_back(one.dump());
    }
    const Finished run = run_cases(list_of(cases));
    EXPECT_EQ(run.code, 0) << run.out << run.err;
    EXPECT_EQ(report()["summary"]["pass"], 2 * types.size());
}

TEST_F(Kernel, AToleranceAcceptsOnlyWhatItSays) {
    folder.write("k.cu", R"(__global__ void set(float* out, unsigned bits, int write) {
        if (write) memcpy(out, &bits, 4); })");
    const auto gives = [](const std::string& name, const std::string& bits,
                          const std::string& buffer, const std::string& write = "1") {
        return small_case(name, "set", 1,
                          R"({"buffer": "f32", "count": 1, )" + buffer +
                              R"(}, {"scalar": "u32", "value": ")" + bits +
                              R"("}, {"scalar": "i32", "value": )" + write + "}");
    };
    const std::string one_and_a_bit = "0x3f800001";
    const std::string nan = "0x7fc00000";
    run_cases(list_of({gives("near", one_and_a_bit, R"("expect": 1, "rtol": 1e-6)"),
                       gives("both-nan", nan, R"("expect": "NAN", "equal_nan": true)"),
                       gives("exact", one_and_a_bit, R"("expect": 1)"),
                       gives("far", one_and_a_bit, R"("expect": 1, "atol": 1e-8)"),
                       gives("nan", nan, R"("expect": 1, "atol": 1e30, "equal_nan": true)"),
                       gives("nan-unasked", nan, R"("expect": "NAN")"),
                       gives("finite", one_and_a_bit, R"("expect": "INFINITY", "rtol": 1)"),
                       gives("unwritten", "0", R"("expect": 0, "atol": 1e30)", "0"),
                       gives("unwritten-nan", "0", R"("expect": "NAN", "equal_nan": true)", "0")}));
    json cases = report()["cases"];
    ASSERT_EQ(cases.size(), 9);
    for (std::size_t at = 0; at < cases.size(); ++at) {
        EXPECT_EQ(cases[at]["outcome"], at < 2 ? "ok" : "wrong_result") << cases[at];
    }
    EXPECT_EQ(cases[2]["diagnosis"][0]["kind"], "rounding");
    EXPECT_EQ(cases[4]["diagnosis"][0]["kind"], "nan");
    EXPECT_EQ(cases[7]["unwritten"], 1);
}

TEST_F(Kernel, AnInputMustStayUnlessItIsMeantToChange) {
    folder.write("k.cu", "__global__ void add(int* data) { data[threadIdx.x] += 1; }");
    const auto with = [](const std::string& name, const std::string& more) {
        return small_case(name, "add", 32,
                          R"({"name": "data", "buffer": "i32", "count": 32, "fill": "i")" + more +
                              "}");
    };
    const Finished run = run_cases(
        list_of({with("input", ""), with("in-place", R"json(, "expect": "data(i) + 1")json"),
                 with("scratch", R"(, "check": false)")}));
    EXPECT_EQ(verdicts(), "fail:wrong_result pass:ok pass:ok");
    json cases = report()["cases"];
    EXPECT_EQ(cases[0]["diagnosis"][0]["kind"], "input_written");
    EXPECT_EQ(cases[1]["checked"], 32);
    EXPECT_EQ(cases[2]["faults_only"], true);
    EXPECT_FALSE(cases[2].contains("checked"));
    EXPECT_TRUE(has(run.out, "Checked for faults only: 1 case"));
}

TEST_F(Kernel, ALaunchHasThreeDimensionsAndSharedMemory) {
    folder.write("k.cu", R"(__global__ void place(int* out) {
        const int block = blockIdx.x + 2 * (blockIdx.y + 3 * blockIdx.z);
        const int thread = threadIdx.x + 5 * (threadIdx.y + 6 * threadIdx.z);
        out[block * 210 + thread] = block * 210 + thread; })");
    json one = json::parse(
        small_case("x", "place", 1, R"({"buffer": "i32", "count": "24 * 210", "expect": "i"})"));
    one["params"].update({{"grid", {2, 3, 4}}, {"block", {5, 6, 7}}});
    one["sweep"] = {{"shared", {"200 KiB", "1 MiB"}}};
    run_cases(one.dump());
    EXPECT_EQ(verdicts(), "pass:ok fail:refused");
}

TEST_F(Kernel, ASearchFindsWhereItBreaks) {
    const Finished run = run_cases(scale_case(R"({"vars": null, "expect": "wrong_result",
        "params": {"entry": "stops_at_1000"}, "search": {"n": {"from": 1, "to": 100000}}})")
                                       .dump());
    EXPECT_EQ(run.code, 0) << run.out << run.err;
    EXPECT_EQ(report()["cases"][0]["limit"]["last_ok"], 1000);
}

TEST_F(Kernel, AWrongDiagnosisFailsACaseThatNamesOne) {
    const auto expecting = [](const std::string& cause) {
        json one = scale_case(R"({"params": {"entry": "stops_at_1000"}})");
        one.update(
            {{"name", cause}, {"expect", {{"outcome", "wrong_result"}, {"diagnosis", cause}}}});
        return one.dump();
    };
    run_cases(list_of({expecting("dropped_tail"), expecting("overrun")}));
    EXPECT_EQ(verdicts(), "pass:wrong_result fail:wrong_result");
}

TEST_F(Kernel, BisectAndBundleNeedOnlyTheReport) {
    const Finished run = run_cases(
        scale_case(R"({"vars": {"n": 70000}, "params": {"entry": "stops_at_1000"}})").dump());
    EXPECT_TRUE(has(run.out, "consistent with a dropped tail"));
    shell("rm k.cu s.json");
    const Finished bisect = culimit({"bisect", "run", "s/x", "--out", "pair"});
    EXPECT_TRUE(has(bisect.out, "n = 1,000 always passes")) << bisect.err;
    EXPECT_TRUE(has(bisect.out, "n = 1,001 always fails"));
    ASSERT_EQ(culimit({"bundle", "pair", "--out", "b.zip"}).code, 0);
    shell("unzip -q b.zip -d b && mv b/01-* b/case");
    EXPECT_TRUE(has(shell("cat b/*/ISSUE.md").out, "dropped tail"));
    EXPECT_TRUE(has(folder.read("b/case/repro.cu"), "i < n && i < 1000"));
    culimit({"run", "b/case/scenario.json", device_flags[0], device_flags[1], "--out", "again"});
    EXPECT_EQ(report("again")["cases"][0]["first_bad"], 1000);
}

TEST_F(Kernel, WithNoGpuOrNoCompilerItIsSkippedByName) {
    for (const Words& flags : {Words{"--device", "host"}, Words{"--toolkit", "embedded"}}) {
        std::filesystem::remove_all(folder.path() / "run");
        device_flags = flags;
        const Finished run = run_cases(scale_case().dump());
        EXPECT_EQ(run.code, 3);
        EXPECT_EQ(verdicts(), "skip:not_run");
        EXPECT_TRUE(has(run.out, "s/x"));
    }
}

TEST_F(Kernel, TheSmallPitfallsAreCaughtAndTheirMendedKernelsPass) {
    Words command{"run", "kernel-pitfalls", "--out", "run", device_flags[0], device_flags[1]};
    for (const char* const kind :
         {"*/overrun*", "*/dropped-tail*", "*/float-index*", "*/grid-y*"}) {
        command.insert(command.end(), {"--filter", kind});
    }
    const Finished run = culimit(command);
    EXPECT_EQ(run.code, 0) << run.out << run.err;
    EXPECT_EQ(report()["summary"]["pass"], 13);
}

using LargeKernel = UserKernelTest;

TEST_F(LargeKernel, SignedWrapsFaultAndAreNamed) {
    environment["FAKE_MEMORY"] = "4000000000";
    const Finished run =
        culimit({"run", "kernel-pitfalls", "--filter", "*/row-stride-signed*", "--allow-faults",
                 "--timeout", "10m", "--out", "run", device_flags[0], device_flags[1]});
    EXPECT_EQ(verdicts(), "pass:ok pass:fault pass:ok") << run.out;
}

TEST_F(Kernel, ItOptsInToSharedMemoryOnlyAbove48KiBUnlessTheScenarioSays) {
    environment["FAKE_STATIC_SHARED"] = "16";
    run_cases(list_of(
        {scale_case(R"({"name": "a", "params": {"shared": "48 KiB"}})").dump(),
         scale_case(R"({"name": "b", "params": {"shared": "48 KiB + 1"}})").dump(),
         scale_case(R"({"name": "c", "params": {"shared": "48 KiB", "shared_opt_in": true}})")
             .dump(),
         scale_case(R"({"name": "d", "params": {"shared": "64 KiB", "shared_opt_in": false}})")
             .dump()}));
    EXPECT_EQ(verdicts(), "fail:refused pass:ok pass:ok fail:refused");
    EXPECT_TRUE(has(report()["cases"][0]["reason"], "shared_opt_in"));
    culimit({"bundle", "run", "--case", "s/a", "--case", "s/c", "--out", "b.zip"});
    const std::string opt_ins = "/repro.cu' | grep -c MaxDynamicSharedMemorySize";
    EXPECT_EQ(shell("unzip -p b.zip '*-a" + opt_ins).out +
                  shell("unzip -p b.zip '*-c" + opt_ins).out,
              "0\n1\n");
}
