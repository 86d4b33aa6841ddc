#include "sensors.h"

#include <csignal>

namespace {

// Long enough for its own reading of the counts.
const std::string kLoad =
    R"({"name": "load", "probe": "memory", "params": {"bytes": 65536, "pattern": "random", "duration": "1.1s"}})";
const std::string kEndlessLoad =
    R"({"probe": "memory", "params": {"bytes": 65536, "pattern": "random", "duration": "24h"}})";
const std::string kBefore = R"({"name": "before", "probe": "grid"}, )";
const std::string kAfter = R"(, {"name": "after", "probe": "grid"})";
const json kHeat{{"temperature_c", 95}, {"throttle_reasons", 0x21}};

} // namespace

TEST_F(Sensors, TheCardIsMatchedByUuidAndOldErrorsDoNotCount) {
    environment["FAKE_DEVICES"] = "3";
    const Finished run = run_cases(
        R"({"probe": "memory", "params": {"bytes": 65536, "pattern": "random", "duration": "2s"}})",
        {"--device", "2"});
    EXPECT_EQ(run.code, 0);
    const json seen = report()["telemetry"];
    EXPECT_EQ(seen["points"][0]["temperature_c"], 42);
    EXPECT_EQ(seen["points"][0]["memory_mhz"], 2000);
    EXPECT_EQ(seen["changes"]["ecc_uncorrected"], 0);
    EXPECT_EQ(report()["cases"][0]["load"]["share_of_power_limit"], 0.75);
    EXPECT_TRUE(has(run.out, "up to 42 C, 150 W of 200 W"));
    EXPECT_TRUE(has(run.out, "no ECC errors, no rows remapped, 0 Xids"));
    if (has_browser()) {
        json throttled = report();
        throttled["telemetry"]["points"][0]["throttled"] = {"power_cap"};
        folder.write("run/report.json", throttled.dump());
        folder.write("page.html", culimit({"report", "run", "--format", "html"}).out);
        const std::string page = rendered("page.html");
        for (const char* const part :
             {"<polyline", "shaded: the clocks were throttled, by power_cap", ">0 s<", ">0 W<",
              "limit, 200 W"}) {
            EXPECT_TRUE(has(page, part));
        }
    }
}

TEST_F(Sensors, AnUncorrectedErrorFailsItsCaseAndACorrectedOneDoesNot) {
    befall({{"uncorrected", 2}});
    const Finished run = run_cases(kBefore + kLoad + kAfter);
    EXPECT_EQ(run.code, 1);
    EXPECT_EQ(verdicts(), "pass:ok fail:ok pass:ok");
    EXPECT_TRUE(has(run.out, "uncorrected memory error at about the time of this case"));
    EXPECT_EQ(shell("rm -r run mark").code, 0);
    befall({{"corrected", 9}});
    EXPECT_EQ(run_cases(kLoad).code, 0);
    EXPECT_EQ(report()["telemetry"]["changes"]["ecc_corrected"], 2);
}

TEST_F(Sensors, AnErrorInABriefLastCaseIsNotLost) {
    befall({{"uncorrected", 2}}, "grid");
    EXPECT_EQ(run_cases(R"({"probe": "grid"})").code, 1);
    std::filesystem::remove(folder.path() / "run/report.json");
    EXPECT_TRUE(has(culimit({"report", "run"}).out, "1 failed"));
}

TEST_F(Sensors, AnErrorInACaseThatTheBudgetEndsIsNotLost) {
    befall({{"uncorrected", 2}});
    environment["FAKE_EFFECT"] = "hang";
    const Finished run = run_cases(kBefore + kEndlessLoad, {"--budget", "5s"});
    EXPECT_EQ(run.code, 1);
    EXPECT_EQ(verdicts(), "pass:ok fail:not_run");
}

TEST_F(Sensors, AnXidIsMarkedOnlyWhereTheFaultWasMeant) {
    for (const bool meant : {true, false}) {
        EXPECT_EQ(shell("rm -rf run mark").code, 0);
        befall({{"xid", 31}}, "grid");
        environment["FAKE_EFFECT"] = "fault";
        run_cases(std::string(R"({"name": "x", "probe": "grid", "expect": ")") +
                      (meant ? "fault" : "ok") + R"("})",
                  {"--allow-faults"});
        const json xid = report()["telemetry"]["xids"][0];
        EXPECT_EQ(xid["xid"], 31);
        EXPECT_EQ(xid["during"], "s/x");
        EXPECT_EQ(xid["deliberate"], meant);
    }
}

TEST_F(Sensors, AKnownFaultOfAnotherKernelDoesNotMakeAnXidMeant) {
    befall({{"xid", 31}}, "grid");
    environment["FAKE_EFFECT"] = "fault";
    folder.write("known.json", R"({"faults": [{"name": "other", "note": "It faults.",
        "probe": "grid", "outcome": "fault", "kernel": "other"}]})");
    run_cases(R"({"probe": "grid"})", {"--known", "known.json"});
    EXPECT_EQ(verdicts(), "fail:fault");
    EXPECT_EQ(report()["telemetry"]["xids"][0]["deliberate"], false);
}

TEST_F(Sensors, WhatACardLacksIsUnavailableAndNeverZero) {
    use_machine("plain", R"({"ecc": false, "power_w": null, "power_limit_w": null, "xid": null,
                             "uncorrected_rows": null, "pcie_replays": null})"_json);
    const Finished run = run_cases(kLoad);
    EXPECT_EQ(run.code, 0);
    const json seen = report()["telemetry"];
    EXPECT_FALSE(seen["points"][0].contains("power_w"));
    EXPECT_FALSE(seen.contains("changes") || seen.contains("xid_count"));
    EXPECT_TRUE(has(run.out, "unavailable: power, power_limit, ecc, remapped_rows, xids"));
    EXPECT_FALSE(has(run.out, "no ECC errors"));
}

TEST_F(Sensors, ABlockedCallDoesNotHangTheRun) {
    befall({{"nvml_blocks", true}});
    EXPECT_EQ(run_cases(kLoad + kAfter).code, 0);
    EXPECT_TRUE(has(report()["telemetry"]["error"], "NVML gave no answer"));
}

TEST_F(Sensors, ThrottledTimingsAreMarked) {
    befall(kHeat);
    run_cases(kBefore + kLoad);
    EXPECT_FALSE(report()["cases"][0]["timing"].contains("throttled"));
    EXPECT_EQ(report()["cases"][1]["timing"]["throttled"], json::array({"sw_thermal"}));
}

TEST_F(Sensors, MaxTemperatureStopsTheLoadAndTheRunCanBeResumed) {
    befall(kHeat);
    const Finished run = run_cases(kBefore + kEndlessLoad, {"--max-temperature", "90C"});
    EXPECT_EQ(run.code, 3);
    EXPECT_TRUE(has(run.out, "the GPU reached 95 C, and --max-temperature is 90"));
    EXPECT_EQ(verdicts(), "pass:ok skip:not_run");
    const json first = report()["telemetry"]["points"][0];
    const Finished again =
        culimit({"run", "--resume", "run", "--max-temperature", "95", "--budget", "3s"});
    EXPECT_TRUE(has(again.out, "the --budget was spent"));
    EXPECT_EQ(report()["telemetry"]["points"][0], first);
}

TEST_F(Sensors, MaxTemperatureStopsALoadThatCannotBeWatched) {
    befall({{"nvml_blocks", true}});
    const Finished run = run_cases(kEndlessLoad, {"--max-temperature", "90"});
    EXPECT_EQ(run.code, 3);
    EXPECT_TRUE(has(run.out, "the temperature cannot be read"));
    EXPECT_EQ(culimit({"run", "--max-temperature", "hot"}).code, 2);
    EXPECT_EQ(culimit({"run", "--max-temperature", "90", "--device", "host"}).code, 2);
}

TEST_F(Sensors, WhatTheFirstPartOfAResumedRunSawStillCounts) {
    use_machine("plain", {{"uncorrected", 1}, {"later", {{"nvml_blocks", true}}}});
    environment["FAKE_KERNEL"] = "sweep_memory";
    environment["FAKE_EFFECT"] = "mark";
    const pid_t first = start(command_for(kLoad + ", " + kEndlessLoad));
    ASSERT_TRUE(eventually([&] {
        return folder.holds("run/report.json") &&
               has(folder.read("run/report.json"), "NVML gave no answer");
    }));
    kill(first, SIGTERM);
    finish(first);
    use_machine("plain");
    culimit({"run", "--resume", "run", "--budget", "100ms"});
    const std::string reasons = report()["health"]["reasons"].dump();
    EXPECT_TRUE(has(reasons, "the card's sensors stopped answering"));
    EXPECT_TRUE(has(reasons, "1 uncorrected ECC error before the run"));
}

TEST_F(Sensors, ReadingsThatWereLostBeforeAResumeLeaveTheCardUntested) {
    EXPECT_EQ(run_cases(kLoad).code, 0);
    EXPECT_EQ(shell("rm run/report.json").code, 0);
    const Finished resumed = culimit({"run", "--resume", "run"});
    EXPECT_EQ(resumed.code, 3);
    EXPECT_TRUE(has(resumed.out, "were lost with report.json"));
}
