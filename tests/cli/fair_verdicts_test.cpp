// What a large result is held against, and what must not be laid on right code.
#include "user_call.h"

namespace {

class FairVerdicts : public UserCallTest {
protected:
    void SetUp() override { std::filesystem::copy(build_folder() / "libsizes.so", folder.path()); }

    // A case of a function (x, y, n) of tests/user_code/sizes.cpp.
    static std::string at(const std::string& function, long n, const std::string& of_y = "{}") {
        json one = json::parse(R"({"probe": "call", "params": {"library": "libsizes.so", "args": [
            {"name": "x", "buffer": "f32", "count": "n", "data": "repeats"},
            {"name": "y", "buffer": "f32", "count": "n", "check": "repeats"},
            {"scalar": "i64", "value": "n"}]}})");
        one["params"]["function"] = function;
        one["params"]["args"][1].merge_patch(json::parse(of_y));
        one["name"] = culimit::formatted("{}-{}-{}", function, n, of_y.size());
        one["vars"]["n"] = n;
        return one.dump();
    }

    json init(const std::string& function) {
        std::filesystem::remove(folder.path() / "made.json");
        const Finished written =
            culimit({"init", "libsizes.so", "--function", function, "--out", "made.json"});
        EXPECT_EQ(written.code, 0) << written.err;
        const json scenario = json::parse(folder.read("made.json"));
        EXPECT_EQ(schema_errors(scenario, "scenario.schema.json"), "");
        return scenario["cases"][0];
    }

    json run_near_65536(const json& one) { return run_all({one.dump()}, {"--filter", "*=2^16*"}); }
};

} // namespace

TEST_F(FairVerdicts, WhatIsWrongInEveryRowOnlyWhenLargeFails) {
    const json cases =
        run_all({at("doubles", 5000), at("idles_when_large", 5000), at("idles_behind_mask", 5000)});
    EXPECT_EQ(verdicts(), "pass:ok fail:wrong_result fail:wrong_result");
    EXPECT_EQ(cases[0]["checked"], 5000);
    EXPECT_EQ(cases[0]["details"]["small_run_rows"], 128);
    EXPECT_EQ(cases[1]["first_bad"], 0);
    EXPECT_TRUE(has(cases[1]["reason"], "not as in the same call with n = 128"));
    EXPECT_EQ(cases[1]["details"]["right_with"], "n = 256");
}

TEST_F(FairVerdicts, SizesThatAreWrittenOutGetASmallRunToo) {
    json one = json::parse(at("idles_when_large", 6000));
    json& arguments = one["params"]["args"];
    arguments[0]["count"] = arguments[1]["count"] = arguments[2]["value"] = 6000;
    one.erase("vars");
    run_all({one.dump()});
    EXPECT_EQ(verdicts(), "fail:wrong_result");
}

TEST_F(FairVerdicts, AResultMayRoundOtherwiseOrSayThatItDependsOnTheSize) {
    const json cases =
        run_all({at("rounds_when_large", 5000), at("coarse_when_large", 5000),
                 at("coarse_when_large", 5000, R"({"rtol": 0.002})"), at("divides_by_size", 5000),
                 at("divides_by_size", 5000, R"({"depends_on_size": true})"),
                 at("doubles", 5000, R"({"data": "repeats", "range": [0, "n"]})")});
    EXPECT_EQ(verdicts(), "pass:ok error:wrong_result pass:ok error:wrong_result pass:ok pass:ok");
    EXPECT_TRUE(has(cases[3]["reason"], R"(give it "depends_on_size": true)"));
    EXPECT_FALSE(cases[4].contains("proves_little"));
    EXPECT_TRUE(has(cases[5]["reason"], "it was not held against a small run"));
    EXPECT_TRUE(
        has(mistake_in(at("doubles", 9, R"({"check": "written", "depends_on_size": true})")),
            "only for the check 'repeats'"));
}

TEST_F(FairVerdicts, CodeThatNeedsRoundSizesGetsARounderSmallRun) {
    const json cases = run_all({at("asserts_round_size", 65536), at("does_whole_blocks", 65536),
                                at("asserts_round_size", 1 << 17)});
    EXPECT_EQ(verdicts(), "pass:ok pass:ok fail:wrong_result");
    for (const json& one : cases) {
        EXPECT_EQ(one["details"]["small_run_rows"], 4096);
    }
}

TEST_F(FairVerdicts, BlocksAndATailThatRoundsOtherwiseAreNoFailure) {
    const json cases = run_all({at("scales_blocks", 65536), at("scales_blocks", 65537),
                                at("scales_blocks", 1025), at("shifts_blocks", 65536),
                                at("rounds_its_tail", 65535), at("rounds_its_tail", 65537),
                                at("wraps_faintly", 65537), at("wraps_faintly", 99999)});
    EXPECT_EQ(verdicts(),
              "pass:ok error:wrong_result error:wrong_result error:wrong_result pass:ok pass:ok "
              "error:wrong_result error:wrong_result");
    EXPECT_TRUE(has(cases[1]["reason"], "works in blocks"));
    EXPECT_EQ(run_all({at("rounds_by_alignment", 65536)})[0]["details"]["allows_rounding"], true);
    EXPECT_EQ(verdicts(), "pass:ok");
}

TEST_F(FairVerdicts, NoToleranceIsAdvisedForWhatIsFarOffOrVaries) {
    const json cases =
        run_all({at("falls_behind", 100, R"({"check": null, "expect": 12})"), at("jitters", 5000),
                 culimit::replaced(at("jitters", 6000, R"({"check": "reference"})"),
                                   R"("function")", R"("reference":"doubles","function")")});
    EXPECT_EQ(verdicts(), "fail:wrong_result error:wrong_result fail:wrong_result");
    EXPECT_EQ(causes_in(cases[1]), "nondeterministic");
    EXPECT_FALSE(has(last.out, "rtol"));
}

TEST_F(FairVerdicts, OnlyARequestForMemoryThatCouldBeHonestIsASkip) {
    const json cases = run_all({at("overflows_new", 65536), at("overflows_array", 65536),
                                at("overflows_malloc", 65536), at("needs_a_petabyte", 65536),
                                at("overflows_new", 300), at("finds_itself", 300)});
    EXPECT_EQ(verdicts(), "fail:refused fail:refused fail:refused skip:not_run pass:ok pass:ok");
    for (std::size_t at = 0; at < 3; ++at) {
        EXPECT_EQ(causes_in(cases[at]), "signed_wrap");
    }
    EXPECT_TRUE(has(cases[0]["reason"], "it asked for 16 EiB"));
}

TEST_F(FairVerdicts, AWrongGuessOfInitIsAnErrorThatSaysWhatToChange) {
    for (const auto& [function, advice] : {std::pair("accumulates", "If the code reads 'y'"),
                                           {"accumulates_plain_nan", "If the code reads 'y'"},
                                           {"copies_bytes", "which may count bytes"},
                                           {"looks_up", "If the code reads 'table'"},
                                           {"asserts_round_size", R"("where")"}}) {
        const json cases = run_near_65536(init(function));
        EXPECT_EQ(last.code, 3) << function << last.out;
        EXPECT_TRUE(has(cases[2]["reason"], advice));
    }
    json one = init("accumulates");
    one["params"]["args"][1]["data"] = "repeats";
    run_near_65536(one);
    EXPECT_EQ(last.code, 0);
    one = init("accumulates");
    one.erase("guesses");
    run_near_65536(one);
    EXPECT_EQ(last.code, 1);
}

TEST_F(FairVerdicts, InitChoosesValuesAndWidthsThatShowTheWork) {
    run_near_65536(init("forgets_factor_when_large"));
    EXPECT_EQ(verdicts(), "pass:ok fail:wrong_result fail:wrong_result");
    run_near_65536(init("does_whole_blocks"));
    EXPECT_EQ(verdicts(), "fail:wrong_result pass:ok fail:wrong_result");
    const json cases = run_all({init("needs_even_rows").dump()}, {"--filter", "*rows=257"});
    EXPECT_EQ(verdicts(), "pass:ok pass:ok fail:wrong_result");
    EXPECT_EQ(cases[1]["params"]["cols"], 128);
}

TEST_F(FairVerdicts, TheReproducerMakesTheSmallRunToo) {
    run_all({at("idles_when_large", 5000), at("rounds_when_large", 5000)});
    const Finished bundled = culimit({"bundle", "run", "--case", "s/idles*", "--case", "s/rounds*",
                                      "--out", "b.zip", "--verify"});
    const std::string issues = shell("unzip -p b.zip '*/ISSUE.md'").out;
    EXPECT_EQ(bundled.code, 0) << issues;
    EXPECT_TRUE(has(issues, "y_first_rows: 127 of 127 are wrong"));
}

TEST_F(FairVerdicts, EachTimedCallStartsFromTheSameBuffers) {
    const json cases = run_all(
        {R"({"probe": "call", "params": {"library": "libsizes.so", "function": "counts_once", "args": [
        {"buffer": "i32", "count": 1}, {"buffer": "f32", "count": 9, "check": "written"}, {"scalar": "i64", "value": 9}]}})"});
    EXPECT_EQ(verdicts(), "pass:ok");
    EXPECT_EQ(cases[0]["timing"]["warm"], true);
    EXPECT_GE(cases[0]["timing"]["launches"], 5);
}

TEST_F(FairVerdicts, ARunDoesNotResumeWithAnotherLibrary) {
    run_all({at("doubles", 300), at("doubles", 400)});
    shell("rm run/report.json && sed -i '4,$d' run/journal.jsonl && cp -r run copy");
    shell("touch libsizes.so");
    EXPECT_EQ(culimit({"run", "--resume", "--out", "copy"}).code, 0);
    shell("echo >> libsizes.so");
    const Finished resumed = culimit({"run", "--resume", "--out", "run"});
    EXPECT_EQ(resumed.code, 2);
    EXPECT_TRUE(has(resumed.err, "libsizes.so has changed"));
}
