// --sanitize, with a stand-in for compute-sanitizer that logs what each test tells it to.
#include "user_kernel.h"

#include "support/environment_variable.h"

#include <csignal>

namespace {

const std::string kClean = "========= ERROR SUMMARY: 0 errors";

const std::string kBadRead = R"(========= Invalid __global__ read of size 4 bytes
=========     at scale(const float *, float *, int)+0x90 in k.cu:4
=========     by thread (4,0,0) in block (4,0,0)
=========
========= ERROR SUMMARY: 252 errors)";

class Sanitize : public UserKernelTest {
protected:
    void SetUp() override {
        UserKernelTest::SetUp();
        environment["PATH"] = std::filesystem::absolute("tests/fake_sanitizer").string() + ":" +
                              culimit::environment_variable("PATH");
    }

    Finished run_with_log(const std::string& log, const std::string& flag = "--sanitize",
                          const json& one = scale_case()) {
        std::filesystem::remove_all(folder.path() / "run");
        environment["FAKE_SANITIZER_LOG"] = log;
        return run_cases(one.dump(), {flag});
    }
};

} // namespace

TEST_F(Sanitize, ACleanLogPassesAndTheReportNamesTheTool) {
    EXPECT_EQ(run_with_log(kClean).code, 0);
    EXPECT_EQ(shell("grep -q '[.]file.*k.cu' run/code/*.ptx").code, 0);
    json saved = report();
    EXPECT_EQ(saved["cases"][0]["sanitizer"],
              json({{"tool", "memcheck"}, {"checked", true}, {"errors", 0}}));
    EXPECT_EQ(saved["environment"]["toolkit"]["components"]["compute-sanitizer"]["version"],
              "2099.1.0.0");
}

TEST_F(Sanitize, AFindingFailsARightCaseAndReachesTheBundle) {
    const Finished run = run_with_log(kBadRead);
    EXPECT_EQ(verdicts(), "fail:out_of_bounds");
    EXPECT_TRUE(has(run.out, "Invalid __global__ read of size 4 bytes at k.cu:4"));
    EXPECT_EQ(report()["cases"][0]["sanitizer"]["errors"], 252);
    culimit({"bundle", "run", "--out", "b.zip"});
    EXPECT_TRUE(has(shell("unzip -p b.zip '*/sanitizer.txt'").out, "by thread (4,0,0)"));
    EXPECT_TRUE(has(shell("unzip -p b.zip '*/ISSUE.md'").out, "--error-exitcode 1 ./repro"));
}

TEST_F(Sanitize, AFindingAddsItsLineToACaseThatHadFailed) {
    run_with_log(kBadRead, "--sanitize", scale_case(R"({"params": {"entry": "stops_at_1000"}})"));
    EXPECT_EQ(verdicts(), "fail:wrong_result");
    EXPECT_EQ(report()["cases"][0]["sanitizer"]["findings"][0]["line"], 4);
}

TEST_F(Sanitize, TheDocumentedFalsePositivesOfCublasAreToldApart) {
    const auto log_of = [](const std::string& access, const std::string& flaw) {
        return "========= Invalid __global__ " + access + "\n=========     at sm80_gemm()+0x90\n" +
               "=========     Access to 0x7f0000000100 is " + flaw +
               "\n========= ERROR SUMMARY: 1 error";
    };
    const std::string at_the_end =
        "out of bounds\n=========     and is inside the nearest allocation";
    const std::string padded = log_of("read of size 16 bytes", at_the_end);
    run_with_log(padded);
    EXPECT_EQ(verdicts(), "fail:out_of_bounds");
    use_fake_toolkit();
    const json product = {{"probe", "gemm"}, {"params", {{"m", 3}, {"n", 3}, {"k", 3}}}};
    EXPECT_TRUE(has(run_with_log(padded, "--sanitize", product).out, "6196059"));
    EXPECT_EQ(verdicts(), "pass:ok");
    EXPECT_EQ(report()["cases"][0]["sanitizer"]["false_positives"].size(), 1);
    for (const std::string& real :
         {log_of("write of size 16 bytes", at_the_end),
          log_of("read of size 16 bytes",
                 "out of bounds\n=========     and is 1 bytes after the nearest allocation"),
          log_of("read of size 4 bytes", at_the_end),
          log_of("read of size 16 bytes", "misaligned")}) {
        run_with_log(culimit::formatted("{}\n{}", padded, real), "--sanitize", product);
        EXPECT_EQ(verdicts(), "fail:out_of_bounds") << real;
    }
}

TEST_F(Sanitize, TheSecondRunIsNoPartOfALoadsPower) {
    use_fake_driver();
    use_machine("plain", {{"later", {{"power_w", 0}}}});
    run_with_log(kClean, "--sanitize", R"({"probe": "memory",
        "params": {"bytes": "1 MiB", "pattern": "random", "duration": "2.5s"}})"_json);
    EXPECT_EQ(report()["cases"][0]["load"]["mean_power_w"], 150);
}

TEST_F(Sanitize, ARaceIsAHazard) {
    run_with_log(R"(========= Warning: Maximum number of hazards reached.
========= Error: Race reported between Write access at @TOOL@()+0x60 in k.cu:3
=========     and Read access at scale()+0x80 in k.cu:4 [64 hazards]
========= RACECHECK SUMMARY: 1 hazard displayed (1 error, 0 warnings))",
                 "--sanitize=racecheck");
    EXPECT_EQ(verdicts(), "fail:hazard");
    json finding = report()["cases"][0]["sanitizer"]["findings"][0];
    EXPECT_EQ(finding["line"], 3);
    EXPECT_TRUE(has(finding["record"][0], "racecheck()"));
}

TEST_F(Sanitize, OneThatCheckedNothingIsNoPass) {
    for (const std::string& log :
         {std::string(), "========= Error: Device not supported.\n" + kClean,
          std::string("========= ERROR SUMMARY: 3 errors")}) {
        const Finished run = run_with_log(log);
        EXPECT_EQ(run.code, 3);
        EXPECT_EQ(verdicts(), "error:not_run");
        EXPECT_TRUE(has(run.out, "compute-sanitizer did not check the case"));
    }
}

TEST_F(Sanitize, WithoutTheToolOrAGpuNothingPasses) {
    environment["PATH"] = "/nowhere";
    const Finished missing = run_with_log(kClean, "--sanitize", {{"probe", "grid"}});
    EXPECT_EQ(missing.code, 3);
    EXPECT_TRUE(has(missing.err, "there is no compute-sanitizer"));
    device_flags = {"--device", "host"};
    const Finished on_host = run_with_log(kClean, "--sanitize", {{"probe", "grid"}});
    EXPECT_EQ(on_host.code, 3);
    EXPECT_TRUE(has(on_host.err, "not the host device"));
    EXPECT_EQ(run_with_log(kClean, "--sanitize=leakcheck").code, 2);
}

// The kernel stalls only where the stand-in has started it.
TEST_F(Sanitize, NoWorkerOutlivesAKilledRun) {
    environment["FAKE_SANITIZER_STALLS"] = folder.path() / "worker";
    const pid_t process = start(command_for(scale_case().dump(), {"--sanitize"}));
    ASSERT_TRUE(
        eventually([&] { return folder.holds("worker") && !folder.read("worker").empty(); }));
    const std::string worker = culimit::trimmed(folder.read("worker"));
    // Once it has loaded the kernel, it no longer reads from its supervisor.
    EXPECT_TRUE(eventually(
        [&] { return shell("grep -q memfd:image /proc/" + worker + "/maps").code == 0; }));
    kill(process, SIGKILL);
    finish(process);
    EXPECT_TRUE(eventually([&] { return !is_running(std::stoi(worker)); }));
}
