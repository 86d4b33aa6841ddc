// The probes memory and burn.
#include "program.h"

#include <csignal>

namespace {

using Load = ProgramTest;

const std::string kSmallBurn = R"("m": 256, "n": 128, "k": 128)";

} // namespace

TEST_F(Load, EachPatternChecksEveryWordAndFindsAnInjectedFault) {
    run_cases(R"({"probe": "memory", "params": {"bytes": 1000020, "hold": "1ms"}, "name": "right",
                  "sweep": {"pattern": ["address", "inversions", "walking_bits", "random", "hold", "block_move"]}},
                 {"probe": "memory", "params": {"bytes": 1000020, "hold": 0}, "inject": {"corrupt": "at"},
                  "sweep": {"at": [0, 62500, 125001],
                            "pattern": ["address", "inversions", "walking_bits", "random", "hold", "block_move"]},
                  "expect": {"outcome": "wrong_result", "first_bad": "at"}})");
    const json cases = report()["cases"];
    EXPECT_EQ(report()["summary"]["pass"], 24);
    const std::array checks{2, 3, 16, 4, 2};
    for (std::size_t at = 0; at < checks.size(); ++at) {
        EXPECT_EQ(cases[at]["checked"], 125002 * checks.at(at));
    }
    EXPECT_GT(cases[0]["load"]["share_of_memory"], 0);
    const json& found = cases[6];
    EXPECT_EQ(found["mismatches"], 1);
    EXPECT_EQ(found["flipped_bits"].size(), 64);
    EXPECT_EQ(found["flipped_bits"][0], 1);
    const json& sample = found["samples"][0];
    EXPECT_EQ(sample["second_read"], sample["actual"]);
    EXPECT_EQ(std::stoul(sample["expected"].get<std::string>(), nullptr, 16),
              std::stoul(sample["address"].get<std::string>(), nullptr, 16));
}

TEST_F(Load, AStuckBitShowsInTheHistogramPassAfterPass) {
    use_fake_driver();
    environment["FAKE_KERNEL"] = "sweep_memory";
    environment["FAKE_EFFECT"] = "stick_bit";
    environment["FAKE_STUCK_WORD"] = "777";
    const Finished run =
        run_cases(R"({"probe": "memory", "params": {"bytes": 65536, "hold": 0, "passes": 3}})");
    EXPECT_EQ(run.code, 1);
    const json found = report()["cases"][0];
    EXPECT_EQ(found["first_bad"], 777);
    EXPECT_EQ(found["last_bad"], 777);
    EXPECT_GE(found["mismatches"], 15);
    EXPECT_EQ(found["flipped_bits"][5], found["mismatches"]);
    EXPECT_TRUE(has(run.out, "flipped bits, and how often: 5 ("));
    EXPECT_TRUE(has(run.out, ", read again as 0x"));
}

TEST_F(Load, AKernelThatDoesNotRunIsNeverAPass) {
    use_fake_driver();
    for (const auto& [kernel, effect, verdict] :
         {std::tuple("sweep_memory", "do_nothing", "error:not_run pass:ok"),
          std::tuple("sweep_memory", "wrap_last_block", "error:not_run pass:ok"),
          std::tuple("check_circulant", "drop_last_block", "pass:ok error:not_run"),
          std::tuple("multiply", "drop_last_block", "pass:ok fail:wrong_result")}) {
        std::filesystem::remove_all(folder.path() / "run");
        environment["FAKE_KERNEL"] = kernel;
        environment["FAKE_EFFECT"] = effect;
        environment["FAKE_SPARED"] = "1";
        run_cases(R"({"probe": "memory", "params": {"bytes": 65536, "hold": 0}},
                     {"probe": "burn", "params": {"passes": 2, )" +
                  kSmallBurn + "}}");
        EXPECT_EQ(verdicts(), verdict) << kernel << " " << effect;
    }
    // The tile still holds the product before.
    EXPECT_EQ(report()["cases"][1]["unwritten"], 128 * 128);
}

TEST_F(Load, TheOwnKernelIsRightAndAnInjectedFaultIsFound) {
    run_cases(R"({"probe": "burn", "params": {"passes": 5, "memory": 4096, )" + kSmallBurn + R"(},
                  "sweep": {"type": ["f32", "f64", "bf16"]}},
                 {"name": "bad", "probe": "burn", "params": {"passes": 5, )" +
              kSmallBurn +
              R"(}, "sweep": {"type": ["f32", "f64"]}, "inject": {"corrupt": 32767}})");
    EXPECT_EQ(verdicts(), "pass:ok pass:ok skip:not_run fail:wrong_result fail:wrong_result");
    const json cases = report()["cases"];
    EXPECT_EQ(cases[0]["details"]["engine"], "own");
    EXPECT_EQ(cases[0]["load"]["products"], 5);
    EXPECT_GE(cases[0]["checked"], 5 * 256 * 128 + 4 * 512);
    EXPECT_EQ(cases[4]["mismatches"], 1);
    EXPECT_EQ(cases[4]["samples"][0]["place"], "row 255, column 127, in product 1");
}

TEST_F(Load, CublasIsUsedWhereThereIsOneAndADroppedTermIsFound) {
    use_fake_toolkit();
    const std::string each_type = R"({"probe": "burn", "params": {"passes": 3, )" + kSmallBurn +
                                  R"(}, "sweep": {"type": ["f32", "f64", "tf32", "f16", "bf16"]}})";
    EXPECT_EQ(run_cases(each_type).code, 0);
    EXPECT_EQ(report()["summary"]["pass"], 5);
    EXPECT_EQ(report()["cases"][4]["details"]["engine"], "cublas");
    std::filesystem::remove_all(folder.path() / "run");
    environment["FAKE_BLAS"] = "drop_term";
    run_cases(each_type);
    const json cases = report()["cases"];
    for (const json& one : cases) {
        EXPECT_EQ(one["mismatches"], 3 * 256 * 128) << one;
    }
}

TEST_F(Load, DurationIsSharedAmongTheCasesThatCanRun) {
    const std::string cases =
        R"({"probe": "memory", "params": {"bytes": 4096, "hold": 0, "duration": "3 min"}},
           {"probe": "burn", "params": {"duration": "1m", "pulse": "20ms", )" +
        kSmallBurn + R"(}, "sweep": {"type": ["f32", "tf32"]}}, {"probe": "grid"})";
    EXPECT_EQ(run_cases(cases, {"--duration", "400ms"}).code, 0);
    const json ran = report()["cases"];
    EXPECT_EQ(ran[0]["params"]["duration"], 0.3);
    EXPECT_EQ(ran[1]["params"]["duration"], 0.1);
    EXPECT_GE(ran[0]["load"]["seconds"], 0.3);
    EXPECT_GT(ran[0]["load"]["passes"], 1);
    const Finished none = culimit({"run", "grid", "--device", "host", "--duration", "1m"});
    EXPECT_EQ(none.code, 2);
    EXPECT_TRUE(has(none.err, "none of these cases has a 'duration'"));
}

TEST_F(Load, TheStressSuiteTakesFiveMinutesOnOneGpu) {
    const json sized = json::parse(culimit({"check", "stress", "--device", "host", "--json"}).out);
    double seconds = 0;
    for (const json& one : sized["cases"]) {
        seconds += one["probe"] != "collective" ? one["params"]["duration"].get<double>() : 0;
    }
    EXPECT_EQ(seconds, 300);
}

TEST_F(Load, ATimeOutIsOfOneTurnAndNotOfTheWhole) {
    use_fake_driver();
    environment["FAKE_KERNEL"] = "multiply";
    environment["FAKE_EFFECT"] = "hang";
    environment["FAKE_SPARED"] = "3";
    run_cases(
        R"({"probe": "memory", "params": {"bytes": 4096, "pattern": "hold", "hold": "2s"}, "timeout": "3s"},
                 {"probe": "burn", "timeout": "3s", "params": {"duration": "24h", )" +
        kSmallBurn + "}}");
    EXPECT_EQ(verdicts(), "pass:ok fail:timeout");
}

TEST_F(Load, ErrorsAreRecordedWhenALongLoadIsInterrupted) {
    const pid_t process = start(command_for(
        R"({"probe": "memory", "params": {"bytes": 4096, "hold": 0, "duration": "24h"}, "inject": {"corrupt": 7}},
           {"probe": "grid"})"));
    EXPECT_TRUE(eventually([&] {
        const std::string out = std::to_string(process) + ".out";
        return folder.holds(out) && has(folder.read(out), "GB/s, 1 error");
    }));
    kill(process, SIGINT);
    finish(process);
    EXPECT_EQ(report()["cases"][0]["verdict"], "fail");
    EXPECT_EQ(report()["cases"][0]["first_bad"], 7);
}

TEST_F(Load, TheDefaultSizeKeepsWithinMaxMemory) {
    run_cases(R"({"probe": "memory", "params": {"pattern": "address"}})", {"--max-memory", "3MiB"});
    EXPECT_EQ(verdicts(), "pass:ok");
    EXPECT_EQ(report()["cases"][0]["bytes"], 3 << 20);
}

TEST_F(Load, ARateAboveThePeakIsAnErrorOfTheHarness) {
    use_fake_driver();
    // A peak that rounds to 0 GB/s, and then one of 2,000.
    for (const auto& [kilohertz, verdict] :
         {std::pair("1", "error:not_run"), std::pair("2000000000", "pass:ok")}) {
        std::filesystem::remove_all(folder.path() / "run");
        environment["FAKE_MEMORY_KILOHERTZ"] = kilohertz;
        run_cases(R"({"probe": "memory", "params": {"bytes": "4 MiB", "pattern": "random"}})");
        EXPECT_EQ(verdicts(), verdict);
    }
}

TEST_F(Load, MistakesAreNamed) {
    for (const auto& [params, message] :
         {std::pair(R"("m": 200, "n": 128, "k": 128)", "must be a multiple of 128"),
          std::pair(R"("m": 128, "n": 128, "k": 384)", "must be a power of two"),
          std::pair(R"("duration": "soon")", "cases[0].params.duration: 'soon' is not a time"),
          std::pair(R"("duration": "1e9 h")", "longer than the limit of a year")}) {
        const Finished run =
            run_cases(R"({"probe": "burn", "params": {)" + std::string(params) + "}}");
        EXPECT_EQ(run.code, 2);
        EXPECT_TRUE(has(run.err, message));
    }
}
