// What `run` finds and reports, on the host device.
#include "program.h"

using Running = ProgramTest;

namespace {

const std::string kSmall = R"({"probe": "vector_add", "params": {"elements": 1000}})";

} // namespace

TEST_F(Running, APassHoldsItsProofAndTheEnvironment) {
    environment = {{"CUDA_CACHE_DISABLE", "1"}, {"MY_TOKEN", "secret"}};
    const Finished run = run_cases(kSmall, {"--seed", "7"});
    EXPECT_EQ(run.code, 0);
    EXPECT_TRUE(has(run.out, "No GPU was tested"));
    EXPECT_TRUE(has(run.out, "Report: run/report.json"));
    json saved = report();
    EXPECT_EQ(saved["seed"], 7);
    EXPECT_EQ(saved["gpu_tested"], false);
    EXPECT_EQ(saved["complete"], true);
    EXPECT_EQ(saved["command"][2], "s.json");
    EXPECT_EQ(saved["environment"]["variables"]["CUDA_CACHE_DISABLE"], "1");
    EXPECT_FALSE(has(saved.dump(), "secret"));
    json& only = saved["cases"][0];
    EXPECT_EQ(only["id"], "s/vector_add:elements=1000");
    EXPECT_EQ(only["checked"], 1000);
    EXPECT_EQ(only["timing"]["launches"], 5);
    EXPECT_TRUE(has(folder.read("run/run.log"), "pass s/vector_add:elements=1000"));
}

TEST_F(Running, AFailureSaysWhereAndHow) {
    const Finished run = run_cases(
        R"({"probe": "index_width", "params": {"index": "mul24", "elements": "2^23 + 3"}})");
    EXPECT_EQ(run.code, 1);
    EXPECT_TRUE(has(run.out, "3 of 8,388,611 elements of 'out' left unwritten; the first is at "
                             "index 8,388,608 (2^23 + 0 elements)"));
    EXPECT_TRUE(has(run.out, "out[8388608]: expected 0x"));
    json only = report()["cases"][0];
    EXPECT_EQ(only["first_bad"], 8388608);
    EXPECT_EQ(only["last_bad"], 8388610);
    EXPECT_EQ(only["unwritten"], 3);
    EXPECT_EQ(only["samples"].size(), 3);
    EXPECT_FALSE(only.contains("timing"));
}

TEST_F(Running, EveryProbeFindsACorruptedElementAtItsIndex) {
    const std::string inject =
        R"("inject": {"corrupt": "at"}, "expect": {"outcome": "wrong_result", "first_bad": "at"}})";
    const Finished run = run_cases(
        R"({"probe": "vector_add", "params": {"elements": 70001},
            "sweep": {"type": ["u8", "i32", "f32", "f64", "float2"], "at": [0, 33333, 70000]},
            )" +
        inject +
        R"(, {"probe": "index_width", "params": {"elements": 70001}, "sweep": {"access": ["store", "gather"], "at": [0, 70000]}, )" +
        inject +
        R"(, {"probe": "managed_fill", "params": {"elements": 70001}, "sweep": {"writer": ["host", "device"], "at": [0, 70000]}, )" +
        inject +
        R"(, {"probe": "grid", "params": {"grid_x": 9, "grid_z": 3, "block_y": 33}, "sweep": {"at": [0, 500, 890]}, )" +
        inject);
    EXPECT_EQ(run.code, 0) << run.out << run.err;
    EXPECT_EQ(report()["summary"]["pass"], 26);
}

TEST_F(Running, AnythingButWhatIsExpectedFails) {
    const Finished run = run_cases(R"(
        {"name": "right", "probe": "grid", "expect": "refused"},
        {"name": "elsewhere", "probe": "vector_add", "params": {"elements": 9}, "inject": {"corrupt": 3},
         "expect": {"outcome": "wrong_result", "first_bad": 4}},
        {"name": "other-error", "probe": "grid", "params": {"grid_x": 0}, "expect": {"outcome": "refused", "error": "OUT_OF_MEMORY"}},
        {"name": "either", "probe": "grid", "sweep": {"grid_x": [0, 1]}, "expect": ["ok", {"outcome": "refused", "error": "INVALID_VALUE"}]})");
    EXPECT_EQ(run.code, 1);
    EXPECT_EQ(verdicts(), "fail:ok fail:wrong_result fail:refused pass:refused pass:ok");
    EXPECT_TRUE(has(run.out, "expected refused, but it ran and was right"));
    EXPECT_TRUE(has(run.out, "expected wrong_result at index 4, but"));
}

TEST_F(Running, ACrashOrAHangCostsOneCase) {
    const Finished run = run_cases(R"(
        {"name": "crash", "probe": "grid", "inject": "crash"},
        {"name": "hang", "probe": "grid", "inject": "hang", "timeout": "2s"}, )" +
                                   kSmall);
    EXPECT_EQ(run.code, 1);
    EXPECT_EQ(verdicts(), "fail:crash fail:timeout pass:ok");
    EXPECT_EQ(report()["cases"][0]["inject"]["kind"], "crash");
}

TEST_F(Running, PitfallsAreCaughtAndNamed) {
    const Finished run = culimit({"run", "pitfalls", "--filter", "pitfalls", "--device", "host",
                                  "--allow-faults", "--out", "run"});
    EXPECT_EQ(run.code, 0);
    EXPECT_EQ(verdicts(), "pass:crash pass:ok pass:out_of_bounds pass:fault");
    EXPECT_TRUE(has(run.out, "holds only 1,469,378 elements"));
    json cases = report()["cases"];
    const long page = getpagesize();
    EXPECT_EQ(cases[0]["first_bad"], (5877512 + page - 1) / page * page / 4);
    EXPECT_EQ(cases[2]["buffer"], "c");
    EXPECT_EQ(cases[2]["mismatches"], 2048 - 1028);
}

TEST_F(Running, AnUnexpectedFaultEndsItsSweepUnlessFaultsAreAllowed) {
    const std::string cases =
        R"({"probe": "vector_add", "guard": "end", "params": {"bounds_check": false},
                                  "sweep": {"elements": [256, 260, 512]}},
                                 {"name": "meant", "probe": "vector_add", "guard": "end", "expect": "fault",
                                  "params": {"bounds_check": false, "elements": 4}}, )" +
        kSmall;
    EXPECT_EQ(run_cases(cases).code, 1);
    EXPECT_EQ(verdicts(), "pass:ok fail:fault skip:not_run skip:not_run pass:ok");
    std::filesystem::remove_all(folder.path() / "run");
    run_cases(cases, {"--allow-faults"});
    EXPECT_EQ(verdicts(), "pass:ok fail:fault pass:ok pass:fault pass:ok");
}

TEST_F(Running, SkipsSayWhatWasNeededAndAloneAreNoSuccess) {
    const Finished run = run_cases(R"(
        {"probe": "vector_add", "sweep": {"elements": ["2^20", "2^21"]}},
        {"probe": "managed_fill", "params": {"elements": "2^30"}})",
                                   {"--max-memory", "1 MiB"});
    EXPECT_EQ(run.code, 3);
    EXPECT_TRUE(has(run.out, "2 cases: above --max-memory"));
    EXPECT_TRUE(has(run.out, "elements 2^20 2^21"));
    EXPECT_TRUE(has(run.out, "needs 4 GiB of managed memory, and --max-managed is 256 MiB"));
    EXPECT_TRUE(has(run.out, "Nothing was tested"));
}

TEST_F(Running, AShippedNameDoesNotHideTheUsersOwnScenarios) {
    const auto means_mine = [&](const std::string& name) {
        const Finished checked = culimit({"check", name, "--cases", "--device", "host"});
        EXPECT_EQ(checked.code, 0) << name << checked.err;
        return checked.out.find("my-own-case") != std::string::npos;
    };
    const std::string mine = R"({"cases": [{"name": "my-own-case", "probe": "grid"}]})";
    for (const char* const file : {"memory/a.json", "copy", "quick/a.json", "burn"}) {
        folder.write(file, mine);
    }
    folder.write("stress/report.json", "{}");
    EXPECT_EQ(shell("chmod +x burn && mkdir copies").code, 0);
    for (const char* const name : {"memory", "copy", "quick", "./quick", "./burn"}) {
        EXPECT_TRUE(means_mine(name)) << name;
    }
    for (const char* const name : {"builtin:quick", "stress", "burn", "copies"}) {
        EXPECT_FALSE(means_mine(name)) << name;
    }
}

TEST_F(Running, ARequiredCaseMayNotBeSkipped) {
    const std::string cases =
        R"({"name": "huge", "probe": "vector_add", "params": {"elements": "2^50", "block": 1024, "per_thread": "2^20"}}, )" +
        kSmall;
    EXPECT_EQ(run_cases(cases, {"--require", "s/vector*"}).code, 0);
    EXPECT_EQ(report()["cases"][0]["skip"], "host_memory");
    std::filesystem::remove_all(folder.path() / "run");
    EXPECT_EQ(run_cases(cases, {"--require", "*/huge"}).code, 3);
}

TEST_F(Running, FilterChoosesCases) {
    EXPECT_EQ(
        culimit({"run", "--filter", "grid/grid-x-*", "quick", "--device", "host", "--out", "run"})
            .code,
        0);
    EXPECT_EQ(verdicts(), "pass:ok pass:ok pass:ok pass:refused pass:refused");
}

TEST_F(Running, TheSeedAloneFixesTheData) {
    const auto expected_with = [&](const char* seed) {
        std::filesystem::remove_all(folder.path() / "run");
        run_cases(
            R"({"probe": "vector_add", "params": {"elements": 9, "type": "f64"}, "inject": {"corrupt": 3}})",
            {"--seed", seed});
        return report()["cases"][0]["samples"][0]["expected"].get<std::string>();
    };
    const std::string first = expected_with("1");
    EXPECT_EQ(expected_with("1"), first);
    EXPECT_NE(expected_with("2"), first);
}

TEST_F(Running, ASearchFindsAdjacentValues) {
    const Finished run = run_cases(R"(
        {"name": "refusal", "probe": "grid", "search": {"grid_y": {"from": 1, "to": 1000000}}},
        {"name": "downwards", "probe": "grid", "search": {"grid_y": {"from": 0, "to": 100}}},
        {"name": "declared", "probe": "index_width", "params": {"index": "mul24", "unit": "bytes", "type": "f64"},
         "search": {"elements": {"from": 1, "to": "2^21"}}, "expect": "wrong_result"},
        {"name": "undeclared", "probe": "index_width", "params": {"index": "mul24", "unit": "bytes", "type": "f64"},
         "search": {"elements": {"from": 1, "to": "2^21"}}})");
    EXPECT_EQ(verdicts(), "pass:refused pass:refused pass:wrong_result fail:wrong_result");
    EXPECT_TRUE(
        has(run.out, "right at grid_y = 65,535; at 65,536 refused with CUDA_ERROR_INVALID_VALUE"));
    json cases = report()["cases"];
    EXPECT_EQ(cases[1]["limit"]["last_ok"], 1);
    EXPECT_EQ(cases[1]["limit"]["first_bad"], 0);
    EXPECT_EQ(cases[2]["limit"]["last_ok"], 1 << 20);
    EXPECT_EQ(cases[3]["limit"]["first_bad"], (1 << 20) + 1);
}

TEST_F(Running, ASearchClaimsNoLimitThatItDidNotMeet) {
    run_cases(R"(
        {"name": "both-right", "probe": "grid", "search": {"grid_y": {"from": 1, "to": 9}}},
        {"name": "safety", "probe": "vector_add", "search": {"elements": {"from": 1, "to": "2^30"}}},
        {"name": "promised", "probe": "grid", "search": {"grid_y": {"from": 1, "to": 9}}, "expect": "refused"},
        {"name": "neither", "probe": "grid", "search": {"grid_y": {"from": 70000, "to": 80000}}})",
              {"--max-memory", "12000"});
    EXPECT_EQ(verdicts(), "skip:ok skip:ok fail:ok fail:refused");
    json saved = report();
    EXPECT_TRUE(has(saved["cases"][1]["reason"], "and at 1,000, where a safety limit came first"));
    EXPECT_FALSE(has(saved.dump(), "last_ok"));
}

using Large = ProgramTest;

TEST_F(Large, SelftestSeesCorruptionPast2To32) {
    const Finished run =
        culimit({"run", "selftest", "--device", "host", "--out", "run", "--require", "*"});
    EXPECT_EQ(run.code, 0) << run.out;
    json past = report()["cases"][2];
    EXPECT_EQ(past["first_bad"], (1L << 32) + 77);
    EXPECT_EQ(past["checked"], (1L << 32) + 4096);
    EXPECT_EQ(past["boundary"], "2^32 + 77 elements");
}

TEST_F(Large, QuickPasses) {
    const Finished run =
        culimit({"run", "quick", "--device", "host", "--out", "run", "--require", "*"});
    EXPECT_EQ(run.code, 0) << run.out;
    EXPECT_GT(report()["summary"]["pass"], 300);
}

TEST_F(Large, ManagedMemoryPast2To32BytesRunsOnceAllowed) {
    const Finished run = culimit({"run", "managed-fill-large", "--filter", "*elements=2^32+1",
                                  "--max-managed", "5GiB", "--device", "host", "--out", "run"});
    EXPECT_EQ(verdicts(), "pass:ok pass:ok") << run.out;
}
