// The probe consensus.
#include "program.h"

namespace {

class Consensus : public ProgramTest {
protected:
    void SetUp() override { use_fake_driver(); }

    static std::string brief(const std::string& more_params = "", const std::string& more = "") {
        return R"({"name": "vote", "probe": "consensus", "params": {"steps": 2, "burn": 0)" +
               more_params + "}" + more + "}";
    }
};

} // namespace

TEST_F(Consensus, SoundSmsAgreeInEachUnitThatTheyHave) {
    const Finished run = run_cases(brief(R"(, "passes": 2)") + R"(,
        {"name": "hot", "probe": "consensus", "params": {"steps": 1, "burn": 128, "unit": "f32"}},
        {"name": "absent", "probe": "consensus", "params": {"steps": 1, "burn": 0, "unit": "tensor_f16"}})");
    EXPECT_EQ(verdicts(), "pass:ok pass:ok skip:not_run") << run.out;
    const json cases = report()["cases"];
    EXPECT_EQ(cases[0]["load"]["units"], json({"f32", "f64", "integer", "conversions"}));
    EXPECT_EQ(cases[0]["load"]["multiprocessors"], 4);
    // Passes, steps, threads, and the results of a step of each unit.
    EXPECT_EQ(cases[0]["checked"], 2 * 2 * 4 * 1024 * (20 + 20 + 18 + 7));
    EXPECT_GT(cases[0]["load"]["results_per_s"], 0);
    EXPECT_GE(cases[1]["load"]["products"], 1);
}

TEST_F(Consensus, AnInjectedFaultNamesItsSmUnitAndBit) {
    run_cases(brief(R"(, "unit": "integer")", R"(, "inject": {"corrupt": 2})") + R"(,
        {"name": "nowhere", "probe": "consensus", "params": {"steps": 1, "burn": 0}, "inject": {"corrupt": 4}})");
    EXPECT_EQ(verdicts(), "fail:wrong_result error:not_run");
    const json found = report()["cases"][0];
    EXPECT_EQ(found["first_bad"], 2);
    EXPECT_EQ(found["samples"][0]["sm"], 2);
    EXPECT_EQ(found["reason"],
              "SM 2 disagreed with the rest in integer, in bit 3, in 1 of 1 round; given the same "
              "work again, it was wrong 8 times in 8");
}

TEST_F(Consensus, TheFirstSmCanBeOutvotedAndOneSlipIsEnough) {
    use_machine("plain", {{"weak_sm", 0}, {"weak_only_once", true}});
    EXPECT_EQ(run_cases(brief(R"(, "passes": 3)")).code, 1);
    EXPECT_EQ(report()["cases"][0]["reason"],
              "SM 0 disagreed with the rest in f64, in bit 50, in 1 of 3 rounds; given the same "
              "work again, it was wrong 0 times in 8");
    EXPECT_EQ(report()["health"]["status"], "bad");
}

TEST_F(Consensus, SmsThatDoNothingDoNotAgree) {
    environment["FAKE_KERNEL"] = "compute_alike";
    environment["FAKE_EFFECT"] = "do_nothing";
    EXPECT_EQ(run_cases(brief()).code, 3);
    EXPECT_EQ(verdicts(), "error:not_run");
    EXPECT_EQ(report()["health"]["status"], "untested");
}
