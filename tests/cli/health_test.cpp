// A run's verdict on its GPU, from the stand-ins to the exit code.
#include "sensors.h"

namespace {

using GpuHealth = Sensors;

// Long enough that the link's speed counts.
const std::string kSecondOfLoad =
    R"({"probe": "memory", "params": {"bytes": 65536, "pattern": "random", "duration": "1s"}})";
const std::string kOneLaunch = R"({"name": "x", "probe": "grid"})";

} // namespace

TEST_F(GpuHealth, ASoundCardIsGoodAndItsBoardIsRecordedButNotBundled) {
    const Finished run = run_cases(kOneLaunch);
    EXPECT_EQ(run.code, 0);
    EXPECT_TRUE(has(run.out, "Health: good"));
    EXPECT_TRUE(has(run.out, "Note: 7 corrected ECC errors before the run"));
    EXPECT_FALSE(has(run.out, "--device all"));
    const json board = report()["telemetry"]["board"];
    EXPECT_EQ(board["serial"], "1654321000");
    EXPECT_EQ(board["vbios"], "96.00.11.00.01");
    EXPECT_EQ(board["part"], "692-FAKE-0200");
    EXPECT_EQ(shell("rm -r run").code, 0);
    EXPECT_EQ(run_cases(R"({"probe": "grid", "inject": {"corrupt": 0}})").code, 1);
    EXPECT_EQ(culimit({"bundle", "run", "--out", "b.zip"}).code, 0);
    const std::string bundled = shell("unzip -p b.zip").out;
    EXPECT_TRUE(has(bundled, "96.00.11.00.01"));
    EXPECT_FALSE(has(bundled, "1654321000"));
}

TEST_F(GpuHealth, TheVerdictsLineSaysWhatItDoesNotCoverInEveryFormat) {
    use_machine("rtx-3060", {{"no_nvml", true}});
    const std::string gaps = "; not covered: 99.9% of the memory, ECC errors, Xids, heat";
    const Finished run = run_cases(kSecondOfLoad);
    EXPECT_EQ(run.code, 0);
    EXPECT_TRUE(has(run.out, "Health: good" + gaps));
    EXPECT_EQ(report()["health"]["not_covered"][0], "99.9% of the memory");
    EXPECT_TRUE(has(culimit({"report", "run"}).out, "health: good" + gaps));
    EXPECT_TRUE(has(culimit({"fleet", "run"}).out, "1 good" + gaps));
    if (has_browser()) {
        EXPECT_TRUE(has(rendered("run/report.html"), "good</span>" + gaps));
    }
}

TEST_F(GpuHealth, MemoryThatAnotherProgramHoldsIsNotTested) {
    use_machine("plain", {{"taken_mib", 1000}});
    const Finished run =
        run_cases(R"({"probe": "memory", "params": {"pattern": "random", "duration": "1ms"}})");
    EXPECT_EQ(run.code, 3);
    EXPECT_TRUE(has(run.out, "only 24 MiB of its 1 GiB of memory were free"));
}

TEST_F(GpuHealth, AHangThatTheBudgetEndsIsNoPass) {
    environment["FAKE_KERNEL"] = "sweep_memory";
    environment["FAKE_EFFECT"] = "hang";
    const Finished run =
        run_cases(kOneLaunch + ", " + kSecondOfLoad, {"--device", "all", "--budget", "1s"});
    EXPECT_EQ(run.code, 3);
    EXPECT_TRUE(has(run.out, "the run did not finish s/"));
}

TEST_F(GpuHealth, ASlowStartOfTheDriverTakesNothingOfTheBudget) {
    // Longer than NVML is given for any later answer.
    use_machine("plain", {{"start_seconds", 6}});
    EXPECT_EQ(
        run_cases(R"({"probe": "memory", "params": {"bytes": 4096, "hold": 0, "duration": "1ms"}})",
                  {"--budget", "5s"})
            .code,
        0);
    EXPECT_EQ(report()["health"]["status"], "good");
}

TEST_F(GpuHealth, TheWatchdogIsASkipWhereItWasToBeExpected) {
    use_machine("rtx-2080-super", {{"later", {{"xid", 109}}}});
    environment["FAKE_KERNEL"] = "grid";
    environment["FAKE_EFFECT"] = "trip_watchdog";
    const Finished run =
        culimit({"run", "standard", "--require", "*", "--allow-faults", "--toolkit", "embedded",
                 "--out", "run", "--filter", "copy/offsets", "--filter", "grid-large/grid-x-runs"});
    EXPECT_EQ(run.code, 0) << run.out;
    EXPECT_EQ(report()["cases"].back()["skip"], "watchdog");
    EXPECT_EQ(report()["health"]["status"], "good");
}

TEST_F(GpuHealth, AGpuThatVanishedBeforeAResumeIsNotForgotten) {
    environment["FAKE_DEVICES"] = "2";
    EXPECT_EQ(run_cases(kOneLaunch, {"--device", "all"}).code, 0);
    environment["FAKE_DEVICES"] = "1";
    const Finished resumed = run_cases(kOneLaunch, {"--device", "all", "--resume"});
    EXPECT_EQ(resumed.code, 1);
    EXPECT_TRUE(has(resumed.err, "no device matches 'GPU-a1a1"));
    EXPECT_TRUE(has(culimit({"fleet", "run"}).out, "it has lost 1 GPU"));
}

TEST_F(GpuHealth, GpusThatCudaHidesAreCountedAndNamedAsUntested) {
    use_machine("h100-mig", {{"gpus", 8}});
    const Finished run = run_cases(kSecondOfLoad, {"--device", "all"});
    EXPECT_EQ(run.code, 0);
    EXPECT_TRUE(has(run.out, "only 1 of its 16 MIG instances and whole GPUs gave a report"));
    const Finished fleet = culimit({"fleet", "run", "--gpus-per-node", "8"});
    EXPECT_EQ(fleet.code, 3);
    EXPECT_FALSE(has(fleet.out, "missing"));
}

TEST_F(GpuHealth, ADriverThatNamesNoKernelsStillKnowsAKnownBug) {
    use_fake_toolkit();
    environment["FAKE_BLAS"] = "drop_term";
    environment["FAKE_TERM"] = "-1";
    folder.write("known.json", R"({"faults": [{"name": "old", "note": "It drops a term.",
        "probe": "gemm", "outcome": "wrong_result", "kernel": "no_such_kernel", "when": "k == 50"}]})");
    const std::string cases =
        R"({"probe": "gemm", "params": {"m": 3, "n": 4}, "sweep": {"k": [50, 51]}})";
    run_cases(cases, {"--known", "known.json"});
    EXPECT_EQ(verdicts(), "fail:wrong_result fail:wrong_result");
    EXPECT_EQ(shell("rm -r run").code, 0);
    use_machine("plain", {{"cuda_version", 12020}});
    run_cases(cases, {"--known", "known.json"});
    EXPECT_EQ(verdicts(), "known:wrong_result fail:wrong_result");
    EXPECT_TRUE(has(report()["cases"][0]["reason"], "name could not be read"));
}

TEST_F(GpuHealth, ABadCardShowsInEveryFormat) {
    befall({{"inforom_corrupt", true}});
    folder.write("mark", "");
    EXPECT_EQ(run_cases(kOneLaunch).code, 1);
    EXPECT_EQ(verdicts(), "pass:ok");
    EXPECT_TRUE(has(culimit({"report", "run", "--format", "junit"}).out,
                    "<failure message=\"the GPU is bad: the InfoROM"));
    EXPECT_TRUE(has(culimit({"report", "run"}).out, "health: bad"));
    if (has_browser()) {
        EXPECT_TRUE(has(rendered("run/report.html"), "<li>the InfoROM"));
    }
}

TEST_F(GpuHealth, ADeliberateFaultIsNotTheCardsButAHardwareXidIs) {
    for (const auto& [xid, health] : {std::pair(31, "good"), std::pair(79, "bad")}) {
        EXPECT_EQ(shell("rm -rf run mark").code, 0);
        befall({{"xid", xid}}, "grid");
        environment["FAKE_EFFECT"] = "fault";
        run_cases(
            R"({"probe": "vector_add", "params": {"elements": 9}}, {"probe": "grid", "expect": "fault"})",
            {"--allow-faults"});
        EXPECT_EQ(report()["telemetry"]["xids"][0]["deliberate"], true);
        EXPECT_EQ(report()["health"]["status"], health);
    }
}

TEST_F(GpuHealth, AnUncorrectedErrorEndsALoad) {
    befall({{"uncorrected", 2}});
    EXPECT_EQ(
        run_cases(
            R"({"probe": "memory", "params": {"bytes": 65536, "hold": 0, "duration": "24h"}}, )" +
            kOneLaunch)
            .code,
        1);
    EXPECT_EQ(verdicts(), "fail:ok pass:ok");
    EXPECT_EQ(report()["complete"], true);
}

TEST_F(GpuHealth, AWrongResultIsTheCardsOnlyInCulimitsOwnKernels) {
    environment["FAKE_KERNEL"] = "vector_add";
    environment["FAKE_EFFECT"] = "do_nothing";
    EXPECT_EQ(run_cases(R"({"probe": "vector_add", "params": {"elements": 9}})").code, 1);
    EXPECT_EQ(report()["health"]["status"], "bad");
    EXPECT_EQ(shell("rm -r run").code, 0);
    use_fake_toolkit();
    environment["FAKE_BLAS"] = "drop_term";
    environment["FAKE_TERM"] = "-1";
    EXPECT_EQ(
        run_cases(kOneLaunch + R"(, {"probe": "gemm", "params": {"m": 3, "n": 4, "k": 50}})").code,
        1);
    EXPECT_EQ(report()["health"]["status"], "good");
}

TEST_F(GpuHealth, ASitesPowerCapIsReportedAndIsNoFault) {
    use_machine("plain", {{"default_power_limit_w", 300}});
    const Finished run = run_cases(kOneLaunch);
    EXPECT_EQ(run.code, 0);
    EXPECT_TRUE(has(run.out, "Health: good"));
    EXPECT_TRUE(has(run.out, "the power limit is set to 200 W, under the default of 300 W"));
}

TEST_F(GpuHealth, ARunOnOneOfSeveralGpusSaysSo) {
    environment["FAKE_DEVICES"] = "8";
    EXPECT_TRUE(has(run_cases(kOneLaunch).out, "tests only 1 of the 8 GPUs here; '--device all'"));
    const Finished fleet = culimit({"fleet", "run"});
    EXPECT_EQ(fleet.code, 3);
    EXPECT_TRUE(has(fleet.out, "only 1 of its 8 GPUs gave a report"));
}

TEST_F(GpuHealth, ABaselineIsKeptInTheReportAndMustHaveARate) {
    EXPECT_EQ(run_cases(kOneLaunch).code, 0);
    EXPECT_EQ(shell("mv run brief").code, 0);
    const Finished refused = run_cases(kOneLaunch, {"--baseline", "brief"});
    EXPECT_EQ(refused.code, 2);
    EXPECT_TRUE(has(refused.err, "--baseline brief: the run has no load"));
    EXPECT_EQ(run_cases(kSecondOfLoad).code, 0);
    json faster = report();
    faster["cases"][0]["load"]["gb_per_s"] = 1e6;
    folder.write("faster.json", faster.dump());
    EXPECT_EQ(shell("rm -r run").code, 0);
    const Finished run = run_cases(kSecondOfLoad, {"--baseline", "faster.json"});
    EXPECT_EQ(run.code, 0);
    EXPECT_EQ(report()["health"]["status"], "watch");
    EXPECT_TRUE(has(run.out, "under the baseline's figure of 1,000,000 GB/s (the margin is 10%)"));
    EXPECT_TRUE(has(culimit({"fleet", "run"}).out, "the baseline's figure"));
}

TEST_F(GpuHealth, RequiringAllLeavesOutWhatCannotApply) {
    const std::string cases =
        kOneLaunch + R"(, {"name": "huge", "probe": "vector_add", "params": {"elements": "2^40"}})";
    const Finished all = run_cases(cases, {"--require", "*"});
    EXPECT_EQ(all.code, 0);
    EXPECT_EQ(report()["cases"][1]["applies"], false);
    EXPECT_TRUE(has(all.out, "not applicable to this model of GPU"));
    for (const Words& flags :
         {Words{"--require", "s/huge"}, Words{"--require", "*", "--max-memory", "1GiB"}}) {
        EXPECT_EQ(shell("rm -r run").code, 0);
        EXPECT_EQ(run_cases(cases, flags).code, 3);
    }
}
