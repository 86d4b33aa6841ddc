// The rules of health that need a real card's figures, on a stored H100's report.
#include "model/health/health.h"
#include "runner/record/saved_run.h"
#include "scenario/known/known_faults.h"
#include "tests/assertions.h"

using namespace culimit;

namespace {

class HealthRules : public testing::Test {
protected:
    Telemetry& telemetry() { return stored.telemetry.value(); }
    LoadFigures& load(std::size_t at) { return stored.cases.at(at).seen.load.value(); }

    // Such as "watch: REASON".
    std::string verdict() const {
        const Assessment made = assess(stored);
        return formatted("{}: {}", name_of(made.health), joined(made.reasons, "; "));
    }

    static constexpr std::size_t kF32 = 2;
    static constexpr std::size_t kBf16 = 6;
    Report stored = load_report("tests/stored/format-1/h100-stress.json");
};

} // namespace

TEST_F(HealthRules, TheStoredCardIsGoodUntilABurnIsSlow) {
    EXPECT_EQ(verdict(), "good: ");
    load(kBf16).tflop_per_s = 714 * 0.83;
    EXPECT_EQ(verdict(), "watch: burn-in/steady/type=bf16 ran at 593 TFLOP/s, 17% under this "
                         "model's figure of 714 TFLOP/s (the margin is 15%)");
    EXPECT_EQ(stored.exit_code(), 0);
    telemetry().power_limit_w = 500;
    EXPECT_EQ(verdict(), "good: ");
}

TEST_F(HealthRules, AnH200IsHeldAgainstItsOwnModel) {
    stored = load_report("results/reference/h200-stress/report.json");
    EXPECT_EQ(verdict(), "good: ");
    // As much as an H100 does.
    stored.cases[0].seen.timing.value().gb_per_s = 3015;
    EXPECT_TRUE(has(verdict(), "watch: burn-in/memory ran at 3,015 GB/s, 26% under this model's"));
}

TEST_F(HealthRules, PowerIsHeldAgainstTheModelAndTheLimit) {
    load(kBf16).mean_power_w = 400;
    EXPECT_TRUE(has(verdict(), "watch: burn-in/steady/type=bf16 drew 400 W, 43% under"));
    load(kF32).share_of_power_limit = 1.2;
    EXPECT_TRUE(has(verdict(), "drew 120% of the power limit"));
}

TEST_F(HealthRules, AnUnknownModelIsHeldAgainstItsOwnPeaks) {
    stored.head.environment.device.value().name = "Unknown";
    telemetry().board = Board{.max_sm_mhz = 1980};
    telemetry().pcie_under_load = telemetry().best_pcie = {5, 16};
    load(kF32).tflop_per_s = 30;
    load(0).links = {{"cuda:0", "host", 41, 43}};
    EXPECT_EQ(verdict(), "good: ");
    load(kF32).tflop_per_s = 15;
    stored.cases[0].seen.timing.value().gb_per_s = 1500;
    load(0).links[0].in_gb_per_s = 12;
    for (const char* const words :
         {"under the card's peak of 66.9 TFLOP/s", "under the card's peak of 3,352 GB/s",
          "under the PCIe link's rate of 63 GB/s"}) {
        EXPECT_TRUE(has(verdict(), words));
    }
}

TEST_F(HealthRules, ASmallCardIsHeldAgainstTheClockThatItsPowerAllows) {
    DeviceFacts& facts = stored.head.environment.device.value();
    facts.name = "NVIDIA RTX 4000 SFF Ada Generation";
    facts.multiprocessors = 48;
    telemetry().board = Board{.max_sm_mhz = 3105};
    for (Point& point : telemetry().points) {
        point.sm_mhz = 1000;
    }
    for (Result& result : stored.cases) {
        entry_named(result.params, "m") = i64{24} * 128;
        result.seen.load.value().share_of_power_limit = 0.99;
    }
    load(kF32).tflop_per_s = 9;
    EXPECT_EQ(verdict(), "good: ");
    load(kF32).share_of_power_limit = 0.3;
    EXPECT_TRUE(has(verdict(), "watch: burn-in/steady/type=f32 ran at 1,000 MHz of 3,105 MHz"));
    load(kF32).tflop_per_s = 3;
    EXPECT_TRUE(has(verdict(), "under the card's peak of 12.3 TFLOP/s"));
}

TEST_F(HealthRules, ManySlowLoadsAreOneReason) {
    load(kF32).tflop_per_s = 40;
    load(kBf16).tflop_per_s = 357;
    EXPECT_EQ(verdict(),
              "watch: burn-in/steady/type=bf16 ran at 357 TFLOP/s, 50% under this model's "
              "figure of 714 TFLOP/s (the margin is 15%), the worst of 2 such loads");
}

TEST_F(HealthRules, ASignOfWatchDoesNotHideMissingEvidenceFromTheExitCode) {
    telemetry().points.at(10).throttled = {"sw_thermal"};
    EXPECT_EQ(stored.exit_code(), 0);
    stored.ending.stopped = "the --budget was spent";
    EXPECT_EQ(assess(stored).health, Health::watch);
    EXPECT_EQ(stored.exit_code(), 3);
}

TEST_F(HealthRules, TheKnownBugsOfStandardAreKnownWithoutKernelNames) {
    Report standard = load_report("tests/stored/h100/standard/report.json");
    standard.head.environment.driver.value().cuda_version = "12.2";
    const KnownFaults known(read_known_faults({}), standard.head.environment);
    u64 matched = 0;
    for (Result& result : standard.cases) {
        if (result.verdict == Verdict::known) {
            std::erase_if(result.seen.details,
                          [](const auto& one) { return one.first == "kernel"; });
            const KnownFault* const fault = known.match(result);
            EXPECT_EQ(fault != nullptr ? fault->name : "", result.known);
            ++matched;
        }
    }
    EXPECT_GT(matched, 0);
}

TEST_F(HealthRules, XidsCountByTheCatalogue) {
    const auto health_with = [&](u64 number, bool deliberate) {
        telemetry().xids = {{1, number, "", deliberate}};
        return assess(stored).health;
    };
    for (const u64 number : {48U, 64U, 74U, 79U, 94U, 95U, 119U, 140U, 155U, 157U, 169U}) {
        EXPECT_EQ(health_with(number, false), Health::bad) << number;
    }
    for (const u64 number : {63U, 92U, 109U, 999U}) {
        EXPECT_EQ(health_with(number, false), Health::watch) << number;
    }
    for (const u64 number : {13U, 31U, 43U, 45U, 68U, 121U}) {
        EXPECT_EQ(health_with(number, false), Health::good) << number;
    }
    EXPECT_EQ(health_with(109, true), Health::good);
    EXPECT_EQ(health_with(48, true), Health::bad);
}

TEST_F(HealthRules, AFloodOfXidsDoesNotHideAnother) {
    for (int count = 0; count < 500; ++count) {
        telemetry().add(Xid{1, 13});
    }
    telemetry().add(Xid{2, 79});
    EXPECT_TRUE(has(verdict(), "bad: Xid 79"));
}

TEST_F(HealthRules, AMomentsSlowdownIsOnlyWatched) {
    telemetry().points.at(10).throttled = {"hw_slowdown"};
    EXPECT_EQ(assess(stored).health, Health::watch);
    telemetry().points.at(11).throttled = {"hw_slowdown"};
    EXPECT_EQ(stored.exit_code(), 1);
}

TEST_F(HealthRules, ALibrarysBurnBlamesTheCardOnlyWhereItIsWrongAtTimes) {
    Result& burn = stored.cases[kF32];
    burn.verdict = Verdict::fail;
    burn.seen.outcome = Outcome::wrong_result;
    burn.seen.mismatches = 100'000;
    EXPECT_EQ(assess(stored).health, Health::untested);
    load(kF32).right_rounds = 50;
    EXPECT_EQ(assess(stored).health, Health::bad);
    load(kF32).right_rounds.reset();
    burn.seen.mismatches = 3;
    EXPECT_EQ(assess(stored).health, Health::bad);
}

TEST_F(HealthRules, ARunThatFellShortLeavesTheCardUntested) {
    stored.ending.stopped = "it was killed";
    EXPECT_EQ(verdict(), "untested: the run did not finish: it was killed");
    stored.ending.stopped.clear();
    stored.cases[0].verdict = Verdict::skip;
    stored.cases[0].skip = SkipCause::memory;
    EXPECT_TRUE(has(verdict(), "untested: burn-in/memory could not be run"));
    stored.cases.clear();
    EXPECT_EQ(verdict(), "untested: no case gave a right result");
}

TEST_F(HealthRules, RequiringAllPassesOnTheStoredH100) {
    Report standard = load_report("tests/stored/h100/standard/report.json");
    standard.head.options.require = {"*"};
    EXPECT_GT(standard.summary().skip, 0);
    EXPECT_EQ(standard.exit_code(), 0);
    Report without_library = standard;
    without_library.cases.front().verdict = Verdict::skip;
    without_library.cases.front().skip = SkipCause::no_library;
    EXPECT_EQ(without_library.exit_code(), 3);
    Report without_limit = without_library;
    without_limit.cases.front().skip = SkipCause::no_limit;
    EXPECT_EQ(without_limit.exit_code(), 3);
    without_limit.head.environment.device.value().watchdog = true;
    EXPECT_EQ(without_limit.exit_code(), 0);
    standard.head.options.safety.max_managed = 1;
    EXPECT_EQ(standard.exit_code(), 3);
}
