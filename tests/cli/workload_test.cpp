// From a log of cuBLASLt to a scenario, and its replay, comparison and hunt.
#include "hunts.h"

#include "support/files.h"
#include "support/text.h"

#include <csignal>
#include <set>

namespace {

// A line of the trace, for a bf16 product with B transposed.
std::string traced(int m, int n, int k, const std::string& more = "",
                   const char* address = "7F00") {
    return culimit::formatted("[2027-01-01 06:15:36][cublasLt][66][Trace][cublasLtMatmul] A=0X{4} "
                              "Adesc=[type=R_16BF rows={0} cols={2} ld={0}] "
                              "B=0X8F00 Bdesc=[type=R_16BF rows={1} cols={2} ld={1}] C=0X9F00 "
                              "Cdesc=[type=R_16BF rows={0} cols={1} ld={0}] "
                              "D=0X9F00 Ddesc=[type=R_16BF rows={0} cols={1} ld={0}] "
                              "computeDesc=[computeType=COMPUTE_32F scaleType=R_32F "
                              "transb=OP_T{3}] algo=[algoId=66 tile=MATMUL_TILE_128x128] "
                              "workSpace=0XAF00 workSpaceSizeInBytes=1024 beta=0 "
                              "outOfPlace=0 stream=0X0\n",
                              m, n, k, more, address);
}

class Workload : public HuntTest {
protected:
    Finished record(const std::string& log, Words flags = {}) {
        std::filesystem::remove(folder.path() / "workload.json");
        folder.write("a.log", log);
        flags.insert(flags.begin(), {"record", "--log", "a.log"});
        return culimit(flags);
    }

    json recorded() {
        return json::parse(
            culimit::read_file(folder.path() / "workload.json", culimit::kMiB))["cases"];
    }

    Finished replay(const std::string& out = "run") {
        Words words{"run", "workload.json", "--out", out};
        words.insert(words.end(), device_flags.begin(), device_flags.end());
        return culimit(words);
    }
};

} // namespace

TEST_F(Workload, TheLogsOfRealProgramsImportWithNoCallLeftOut) {
    const std::vector<std::filesystem::path> logs = culimit::glob_in("tests/logs", "*.log");
    ASSERT_FALSE(logs.empty());
    for (const std::filesystem::path& log : logs) {
        const std::string text = culimit::read_file(log, culimit::kMiB);
        const Finished done = record(text);
        EXPECT_EQ(done.code, 0) << log << done.err;
        EXPECT_FALSE(has(done.out, "Left out")) << log;
        long calls = 0;
        for (const json& one : recorded()) {
            calls += one["weight"].get<long>();
        }
        EXPECT_EQ(calls, std::ranges::count(text, '\n')) << log;
        EXPECT_EQ(culimit({"check", "workload.json", "--device", "host"}).code, 0) << log;
    }
}

TEST_F(Workload, CallsAreCountedWhateverTheirAddressesAndKeepTheirAlignment) {
    record(traced(16, 8, 40) + traced(16, 8, 40, "", "1230") + traced(16, 8, 40, "", "1234") +
           traced(16, 8, 24, " epilogue=EPILOGUE_GELU_BIAS biasPointer=0x5500"));
    const json cases = recorded();
    ASSERT_EQ(cases.size(), 3);
    EXPECT_EQ(cases[0]["name"], "bf16-NT-16x8x24-gelu_bias");
    EXPECT_EQ(cases[1]["weight"], 2);
    EXPECT_EQ(cases[1]["params"],
              json::parse(R"({"api": "cublaslt", "m": 16, "n": 8, "k": 40, "type": "bf16",
        "trans_b": true, "workspace": 1024, "recorded": "algoId=66 tile=128x128"})"));
    EXPECT_EQ(cases[2]["params"]["offset_a"], 2);
}

TEST_F(Workload, ALogAsPeopleSaveItGivesTheSameScenario) {
    const std::string one = traced(16, 8, 40);
    const std::string other = traced(8, 8, 8);
    record(one + other + one);
    const json clean = recorded();
    const std::string chatter =
        "[2027-01-01 06:15:36][cublasLt][66][Api][cublasLtMatmulAlgoGetHeuristic] "
        "Adesc=[type=R_16BF]\nloss 0.3\n";
    const Words logs{chatter + one + chatter + other + one,
                     one + other + one + other.substr(0, 200),
                     culimit::replaced(one + other + one, "\n", "\r\n"),
                     "\xEF\xBB\xBF" + one + "[rank1]: " + other + std::string(600000, '.') +
                         one.substr(0, one.size() - 1)};
    for (const std::string& log : logs) {
        EXPECT_EQ(record(log).code, 0);
        EXPECT_EQ(recorded(), clean);
    }
    folder.write("ranks/1.log", one + other);
    folder.write("ranks/2.log", one);
    folder.write("ranks/3.log", "");
    shell("gzip ranks/1.log; rm workload.json");
    EXPECT_EQ(culimit({"record", "--log", "ranks"}).code, 0);
    EXPECT_EQ(recorded(), clean);
}

TEST_F(Workload, WhatIsNoLogIsRefusedAndNoScenarioIsOverwritten) {
    for (const auto& [log, cause] : std::vector<std::pair<std::string, std::string>>{
             {"epoch 1: loss 0.3\n", "a.log: is no log of cuBLASLt"},
             {"", "no matrix multiply is traced"},
             {traced(8, 8, 8, " novelty=1"), "a.log:1, since gemm cannot express novelty=1"}}) {
        const Finished done = record(log);
        EXPECT_EQ(done.code, 2);
        EXPECT_TRUE(has(done.err, cause));
        EXPECT_FALSE(std::filesystem::exists(folder.path() / "workload.json"));
    }
    EXPECT_TRUE(has(record(traced(8, 8, 8) + traced(8, 8, 8, " novelty=1")).out,
                    "Left out: 1 call, as at a.log:2"));
    const json before = recorded();
    folder.write("b.log", traced(16, 16, 16));
    EXPECT_EQ(culimit({"record", "--log", "b.log"}).code, 2);
    EXPECT_EQ(recorded(), before);
}

TEST_F(Workload, ACommandKeepsItsOutputAndExitCodeAndEachOfItsProcessesIsRead) {
    folder.write("line", traced(8, 8, 8));
    const Finished done = culimit(
        {"record", "--", "sh", "-c",
         R"(for id in 1 2; do cp line "${CUBLASLT_LOG_FILE%\%i.log}$id.log"; done; echo "$1"; exit 7)",
         "sh", "--out $HOME"});
    EXPECT_EQ(done.code, 7);
    EXPECT_EQ(done.out, "--out $HOME\n");
    EXPECT_EQ(recorded()[0]["weight"], 2);
    const Finished killed = culimit({"record", "--out", "none.json", "--", "sh", "-c", "kill $$"});
    EXPECT_EQ(killed.code, 128 + SIGTERM);
    EXPECT_TRUE(has(killed.err, "made no matrix multiply"));
    EXPECT_EQ(culimit({"record", "--out", "none.json", "--", "./absent"}).code, 127);
}

TEST_F(Workload, AReplayTakesTheProgramsKernelOrSaysThatItDidNot) {
    record(traced(16, 8, 40));
    const Finished free = replay();
    EXPECT_EQ(free.code, 0);
    EXPECT_TRUE(has(free.out, "got 'algoId=66', and not 'algoId=66 tile=128x128'"));
    record(traced(16, 8, 40), {"--pin"});
    const Finished pinned = replay("pinned");
    EXPECT_EQ(verdicts("pinned"), "pass:ok");
    EXPECT_FALSE(has(pinned.out, "Another kernel"));
}

TEST_F(Workload, ARecordedCallThatTheLibraryNoLongerSupportsFails) {
    record(traced(16, 8, 40));
    environment["FAKE_BLAS"] = "not_supported";
    EXPECT_EQ(replay().code, 1);
}

TEST_F(Workload, APassSaysNothingOfABugThatItsSizesCouldNotShow) {
    environment["FAKE_LIBRARY_VERSION"] = "13.1.0";
    record(traced(16, 8, 1152));
    EXPECT_FALSE(has(replay().out, "did not reproduce"));
}

TEST_F(Workload, AComparisonWeighsEachCallByHowOftenItWasMade) {
    std::string log = traced(8, 8, 8);
    for (int call = 0; call < 99; ++call) {
        log += traced(16, 8, 40);
    }
    record(log);
    replay();
    const auto save = [&](const std::string& name, double often_ms, double once_ms) {
        json run = report();
        for (json& one : run["cases"]) {
            const double ms = one["weight"] == 1 ? once_ms : often_ms;
            one["timing"].update(
                {{"min_ms", ms}, {"median_ms", ms}, {"max_ms", ms}, {"noise", 0.001}});
            // As a card at its power limit reports, here with no effect on the time.
            if (name == "old" && ms == once_ms) {
                one["timing"]["throttled"] = {"power_cap"};
            }
        }
        folder.write(name + "/report.json", recounted(run));
    };
    save("old", 1, 1);
    save("slower", 1.1, 0.99);
    const Finished compared = culimit({"compare", "old", "slower", "--max-slowdown", "5%"});
    EXPECT_EQ(compared.code, 1);
    EXPECT_TRUE(has(compared.out, "Your matrix multiplies take 9.9% longer"));
    const json total = json::parse(
        culimit({"compare", "old", "slower", "--json"}).out)["sets"][0]["total_times"][0];
    ASSERT_EQ(total["largest_changes"].size(), 1);
    EXPECT_EQ(total["largest_changes"][0]["id"], "workload/bf16-NT-16x8x40");
    EXPECT_TRUE(has(culimit({"compare", "old", "old"}).out, "as long, within the noise"));
}

TEST_F(Workload, AHuntTriesEverySizeOfEachDimensionOnce) {
    record(traced(2, 1, 40));
    const Finished done = hunt("", 1000, {"workload.json"});
    EXPECT_EQ(done.code, 0);
    EXPECT_TRUE(has(done.out, "None showed at the"));
    std::set<std::array<int, 3>> sizes;
    const json saved = report();
    for (const json& one : saved["cases"]) {
        sizes.insert({one["params"]["m"].get<int>(), one["params"]["n"].get<int>(),
                      one["params"]["k"].get<int>()});
    }
    EXPECT_EQ(saved["cases"].size(), 8 + 4 + 160 - 2);
    EXPECT_EQ(sizes.size(), saved["cases"].size());
    EXPECT_TRUE(sizes.contains({8, 1, 40}) && sizes.contains({2, 4, 40}) &&
                sizes.contains({2, 1, 160}) && sizes.contains({2, 1, 1}));
}

TEST_F(Workload, AHuntNamesTheBugTheSizesTheFixAndAWorkaround) {
    environment["FAKE_LIBRARY_VERSION"] = "13.1.0";
    record(traced(8, 8, 1152));
    const Finished done = hunt("drop_split_tail", 400, {"workload.json"});
    EXPECT_EQ(done.code, 1);
    for (const char* const part : {"Bugs that this workload can meet",
                                   "cublaslt-lost-tail: ", "workload/bf16-NT-8x8x1152 at k = ",
                                   "It is fixed in CUDA 13.4 Update 1.", "Workaround: pad k"}) {
        EXPECT_TRUE(has(done.out, part));
    }
    const json calls = report()["coverage"]["exposures"].at(0)["calls"];
    ASSERT_EQ(calls.size(), 1);
    for (const json& size : calls[0]["sizes"]) {
        EXPECT_NE(size.get<int>() % 9, 0);
    }
}

TEST_F(Workload, AHuntTakesOnlyAScenarioOfProducts) {
    folder.write("s.json", R"({"cases": [{"probe": "grid"}]})");
    const Finished done = hunt("", 10, {"s.json"});
    EXPECT_EQ(done.code, 2);
    EXPECT_TRUE(has(done.err, "only around cases of gemm"));
}
