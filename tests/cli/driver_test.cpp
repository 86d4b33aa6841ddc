// The CUDA path, against the fake driver.
#include "program.h"

namespace {

const std::string kSweep =
    R"({"probe": "vector_add", "sweep": {"elements": [100000, 200000]}}, {"probe": "grid"})";

class Driver : public ProgramTest {
protected:
    Driver() { use_fake_driver(); }

    Finished run_with(const char* kernel, const char* effect, const std::string& cases = kSweep,
                      const Words& flags = {}) {
        environment["FAKE_KERNEL"] = kernel;
        environment["FAKE_EFFECT"] = effect;
        std::filesystem::remove_all(folder.path() / "run");
        return run_cases(cases, flags);
    }

    std::string start_failure(const char* setting, const char* value) {
        environment[setting] = value;
        const Finished run = run_with("", "");
        environment.erase(setting);
        EXPECT_EQ(run.code, 3);
        EXPECT_EQ(verdicts(), "");
        EXPECT_EQ(report()["gpu_tested"], false);
        return run.err;
    }
};

} // namespace

TEST_F(Driver, AHealthyGpuPassesAndIsNamed) {
    const Finished run = run_cases(
        R"({"probe": "vector_add", "params": {"elements": 5000}, "sweep": {"memory": ["device", "managed", "pinned"]}},
        {"probe": "managed_fill", "params": {"elements": 5000, "prefetch": true}})");
    EXPECT_EQ(run.code, 0) << run.out << run.err;
    json saved = report();
    EXPECT_EQ(saved["gpu_tested"], true);
    EXPECT_EQ(saved["environment"]["device"]["name"], "Fake GPU 0");
    EXPECT_FALSE(saved["environment"]["device"].contains("peak_gb_per_s"));
    EXPECT_EQ(saved["environment"]["driver"]["version"], "999.1.2");
    EXPECT_EQ(saved["environment"]["toolkit"]["code"], "fatbin");
}

TEST_F(Driver, StartUpErrorsAreExplainedAndNothingMovesToTheCpu) {
    EXPECT_TRUE(has(start_failure("FAKE_INIT_ERROR", "34"), "stub library"));
    EXPECT_TRUE(has(start_failure("FAKE_INIT_ERROR", "100"), "sees no device"));
    EXPECT_TRUE(has(start_failure("FAKE_INIT_ERROR", "803"), "version mismatch"));
    EXPECT_TRUE(has(start_failure("FAKE_DEVICES", "0"), "sees no device"));
    EXPECT_TRUE(has(start_failure("FAKE_CONTEXT_ERROR", "46"), "cannot open GPU 0"));
    environment["FAKE_CUDA_VERSION"] = "12040";
    EXPECT_TRUE(has(start_failure("FAKE_MODULE_ERROR", "209"), "Bring a CUDA 12.x toolkit"));
    folder.write("broken/libcuda.so.1", "not a library");
    EXPECT_TRUE(has(start_failure("LD_LIBRARY_PATH", "broken"),
                    "no NVIDIA driver is installed, or it cannot be loaded"));
}

TEST_F(Driver, AGpuThatIsNewerThanTheKernelsSkipsEveryCaseAndIsUntested) {
    environment["FAKE_ARCHITECTURE"] = "200";
    environment["FAKE_MODULE_ERROR"] = "209";
    const Finished run = culimit({"run", "quick", "--toolkit", "embedded", "--out", "run"});
    EXPECT_EQ(run.code, 3) << run.out << run.err;
    EXPECT_TRUE(has(run.out, "this GPU (sm_200) is newer than culimit's kernels"));
    EXPECT_EQ(run.err, "");
    const json saved = report();
    EXPECT_EQ(saved["summary"]["skip"], saved["cases"].size());
    EXPECT_EQ(saved["health"]["status"], "untested");
}

TEST_F(Driver, AGpuIsChosenByNumberOrUuid) {
    environment["FAKE_DEVICES"] = "3";
    run_with("", "", kSweep, {"--device", "GPU-a2a2"});
    EXPECT_EQ(report()["environment"]["device"]["name"], "Fake GPU 2");
    const Finished absent = run_with("", "", kSweep, {"--device", "3"});
    EXPECT_EQ(absent.code, 3);
    EXPECT_TRUE(has(absent.err, "no device matches '3'"));
    EXPECT_EQ(json::parse(culimit({"info", "--json"}).out)["devices"].size(), 3);
}

TEST_F(Driver, ALaunchThatDoesLessThanAskedNeverPasses) {
    run_with("vector_add", "do_nothing");
    EXPECT_EQ(verdicts(), "fail:wrong_result fail:wrong_result pass:ok");
    EXPECT_EQ(report()["cases"][0]["unwritten"], 100000);
    run_with("vector_add", "drop_last_block");
    EXPECT_EQ(report()["cases"][0]["first_bad"], 100000 / 1024 * 1024);

    const std::string grid = R"({"probe": "grid", "params": {"grid_x": 10, "block_x": 64}})";
    run_with("grid", "drop_last_block", grid);
    EXPECT_EQ(report()["cases"][0]["first_bad"], 9 * 64);
    EXPECT_TRUE(has(run_with("grid", "wrap_last_block", grid).out, "some had another's index"));
    EXPECT_EQ(run_with("grid", "do_nothing", grid).code, 1);
}

TEST_F(Driver, ABrokenCheckerIsAnErrorAndNeverAPass) {
    for (const char* const effect : {"do_nothing", "drop_last_block", "wrap_last_block"}) {
        EXPECT_EQ(run_with("verify", effect).code, 3) << effect;
        EXPECT_EQ(verdicts(), "error:not_run error:not_run pass:ok") << effect;
    }
    EXPECT_NE(run_with("fill", "do_nothing").code, 0);
    EXPECT_EQ(report()["summary"]["pass"], 1);
}

TEST_F(Driver, LaunchErrorsAreToldApart) {
    run_with("vector_add", "refuse");
    EXPECT_EQ(verdicts(), "fail:refused fail:refused pass:ok");
    EXPECT_EQ(report()["cases"][0]["error"], "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES");
    run_with("vector_add", "fault");
    EXPECT_EQ(verdicts(), "fail:fault skip:not_run pass:ok");
    run_with("vector_add", "fault", kSweep, {"--allow-faults"});
    EXPECT_EQ(verdicts(), "fail:fault fail:fault pass:ok");
    run_with("vector_add", "crash");
    EXPECT_EQ(verdicts(), "fail:crash fail:crash pass:ok");
    EXPECT_TRUE(has(folder.read("run/run.log"), "the fake driver gives up"));
    run_with("vector_add", "hang", kSweep, {"--allow-faults", "--timeout", "2s"});
    EXPECT_EQ(verdicts(), "fail:timeout skip:not_run pass:ok");
}

TEST_F(Driver, AFaultWhilePreparingIsNotTheOneExpected) {
    run_with("fill", "fault",
             R"({"probe": "vector_add", "params": {"elements": 9}, "expect": "fault"})",
             {"--allow-faults"});
    EXPECT_EQ(verdicts(), "error:fault");
}

TEST_F(Driver, TimingLaunchesCannotRepairALostWrite) {
    environment["FAKE_SPARED"] = "6";
    run_with("vector_add", "do_nothing");
    EXPECT_EQ(verdicts(), "pass:ok fail:wrong_result pass:ok");
}

TEST_F(Driver, RepeatCountsAFailureThatComesAndGoes) {
    environment["FAKE_SPARED"] = "8";
    const Finished run = run_with("grid", "do_nothing", R"({"probe": "grid"})", {"--repeat", "10"});
    EXPECT_EQ(verdicts(), "fail:wrong_result");
    EXPECT_TRUE(has(run.out, "failed 7 times in 10"));
}

TEST_F(Driver, ALostGpuEndsTheRunWithAReport) {
    environment["FAKE_LOST_MARK"] = "lost";
    const Finished run =
        run_with("vector_add", "fault",
                 R"({"probe": "vector_add", "params": {"elements": 9}, "expect": "fault"},
                                                            {"probe": "grid"})",
                 {"--allow-faults"});
    EXPECT_EQ(run.code, 3);
    EXPECT_EQ(verdicts(), "pass:fault skip:not_run");
    EXPECT_TRUE(has(report()["stopped"], "the device is lost"));
}

TEST_F(Driver, TheLargestSizeIsTheDriversOwnRefusal) {
    environment["FAKE_MEMORY"] = std::to_string(61 << 20);
    const Finished run = culimit({"run", "vector-add-large", "--toolkit", "embedded", "--out",
                                  "run", "--filter", "*/largest", "--filter", "*/structs"});
    EXPECT_EQ(run.code, 0);
    json cases = report()["cases"];
    EXPECT_EQ(cases[0]["skip"], "memory");
    EXPECT_EQ(cases.back()["error"], "CUDA_ERROR_OUT_OF_MEMORY");
    EXPECT_EQ(cases.back()["limit"]["last_ok"], ((20 << 20) - (128 << 10)) / 8);
    EXPECT_TRUE(has(run.out, "of 61 MiB in all"));
}

TEST_F(Driver, MemoryThatRunsOutOutsideTheSubjectIsASkip) {
    environment["FAKE_MEMORY"] = std::to_string(5 << 20);
    run_cases(kSweep);
    EXPECT_EQ(verdicts(), "skip:not_run skip:not_run pass:ok");
}

TEST_F(Driver, ManagedMemoryIsNeverOversubscribed) {
    environment["FAKE_MEMORY"] = std::to_string(8 << 20);
    run_cases(R"({"probe": "managed_fill", "params": {"elements": "2^22"}, "expect": "refused"})",
              {"--max-managed", "1GiB"});
    EXPECT_EQ(report()["cases"][0]["skip"], "memory");
}

TEST_F(Driver, AGpuWithADisplayIsSpared) {
    use_machine("plain", {{"display", true}});
    run_cases(R"({"probe": "grid", "params": {"grid_x": "device.max_grid_x"}},
                 {"probe": "vector_add", "params": {"elements": "0.9 * device.free_memory / 12"}})");
    EXPECT_EQ(report()["cases"][0]["skip"], "watchdog");
    EXPECT_EQ(report()["cases"][1]["skip"], "max_memory");
}

TEST_F(Driver, GuardZonesWorkWithoutVirtualMemory) {
    environment["FAKE_VIRTUAL_MEMORY"] = "0";
    culimit({"run", "pitfalls", "--filter", "*bounds*", "--toolkit", "embedded", "--allow-faults",
             "--out", "run"});
    EXPECT_EQ(verdicts(), "pass:ok pass:out_of_bounds skip:not_run");
}
