// The checks that need no formula, and what they must not let pass or lay on a size.
#include "user_call.h"

namespace {

class FormulaFree : public UserCallTest {
protected:
    void SetUp() override { use_library(); }
};

constexpr const char* kAgainstRight = R"({"params": {"reference": "right"}})";
constexpr const char* kByReference = R"({"check": "reference"})";

} // namespace

TEST_F(FormulaFree, APassNamesItsCheckAndCountsEachElementOnce) {
    const json cases =
        run_all({rows_case("right"), rows_case("numbers_rows", "{}", R"({"check": "written"})"),
                 rows_case("returns_7", kAgainstRight, kByReference)});
    EXPECT_EQ(verdicts(), "pass:ok pass:ok pass:ok");
    const Words checks{"repeats", "written", "reference"};
    for (std::size_t at = 0; at < checks.size(); ++at) {
        EXPECT_EQ(cases[at]["check"], checks[at]);
        EXPECT_EQ(cases[at]["checked"], 210000);
        EXPECT_FALSE(cases[at].contains("proves_little"));
    }
}

TEST_F(FormulaFree, AWrappedRowIsFoundAndPlacedByEitherComparison) {
    const json cases = run_all(
        {rows_case("wraps"),
         rows_case("wraps", R"({"name": "r", "params": {"reference": "right"}})", kByReference)});
    EXPECT_EQ(verdicts(), "fail:wrong_result fail:wrong_result");
    for (const json& one : cases) {
        EXPECT_EQ(one["samples"][0]["place"], "row 65,536, column 1");
        EXPECT_EQ(one["mismatches"], 2 * (70000 - 65536));
    }
    EXPECT_EQ(cases[0]["details"]["right_with"], "rows = 512");
    EXPECT_EQ(cases[1]["check"], "reference");
}

TEST_F(FormulaFree, WhatIsLeftUnwrittenFailsEveryCheckHoweverTolerant) {
    const json cases =
        run_all({rows_case("skips_last", "{}", R"({"atol": 1e30})"),
                 rows_case("skips_last", R"({"name": "w", "vars": {"rows": 5}})",
                           R"({"check": "written"})"),
                 rows_case("skips_last", R"({"name": "r", "params": {"reference": "right"}})",
                           R"({"check": "reference", "equal_nan": true})")});
    ASSERT_EQ(cases.size(), 3);
    for (const json& one : cases) {
        EXPECT_EQ(one["verdict"], "fail");
        EXPECT_EQ(one["unwritten"], 3);
        EXPECT_EQ(causes_in(one), "dropped_tail");
    }
}

TEST_F(FormulaFree, AnIntegerMayHoldThePoisonAndStillOneUnwrittenIsFound) {
    const auto leaving_out = [](const std::string& index) {
        return case_of(index, "count_up",
                       R"({"buffer": "u8", "count": 3001, "check": "written"},
            {"scalar": "i64", "value": 3001}, {"scalar": "i64", "value": )" +
                           index + "}");
    };
    const json cases = run_all({leaving_out("-1"), leaving_out("3000")});
    EXPECT_EQ(verdicts(), "pass:ok fail:wrong_result");
    EXPECT_EQ(cases[1]["mismatches"], 1);
    EXPECT_EQ(cases[1]["first_bad"], 3000);
}

TEST_F(FormulaFree, APassThatProvesLittleSaysSo) {
    const auto in_place = [](const std::string& done) {
        return case_of(done, "double_some",
                       R"({"name": "d", "buffer": "f32", "count": "rows", "data": "repeats",
            "check": "repeats"}, {"scalar": "i64", "value": ")" +
                           done + "\"}");
    };
    const json cases =
        run_all({rows_case("constant"), rows_case("right", R"({"vars": {"rows": 127}})"),
                 rows_case("constant", R"({"name": "w"})", R"({"check": "written"})"),
                 in_place("0"), in_place("rows"), in_place("rows-1")});
    EXPECT_EQ(verdicts(), "pass:ok pass:ok pass:ok pass:ok pass:ok error:wrong_result");
    const Words reasons{"'y' is constant", "too short to repeat", "'y' is constant",
                        "as it was filled"};
    for (std::size_t at = 0; at < reasons.size(); ++at) {
        EXPECT_EQ(cases[at]["proves_little"], true);
        EXPECT_TRUE(has(cases[at]["reason"], reasons[at]));
    }
    EXPECT_EQ(cases[1]["check"], "written");
    EXPECT_FALSE(cases[4].contains("proves_little"));
    EXPECT_TRUE(has(last.out, "Proved little: 4 cases"));
}

TEST_F(FormulaFree, OtherAnswersOnTheSameInputAreNoSizeFault) {
    const json cases = run_all(
        {rows_case("varies"),
         rows_case("varies", R"({"name": "r", "params": {"reference": "right"}})", kByReference)});
    EXPECT_EQ(verdicts(), "error:wrong_result fail:wrong_result");
    for (const json& one : cases) {
        EXPECT_TRUE(has(one["reason"], "different answers on the same input"));
        EXPECT_EQ(causes_in(one), "nondeterministic");
    }
}

TEST_F(FormulaFree, AFailedControlOrReferenceAccusesNobody) {
    const json cases =
        run_all({rows_case("numbers_rows"),
                 rows_case("right", R"({"params": {"reference": "skips_last"}})", kByReference)});
    EXPECT_EQ(verdicts(), "error:wrong_result error:not_run");
    EXPECT_TRUE(has(cases[0]["reason"], "does not repeat with rows = 512 either"));
    EXPECT_TRUE(has(cases[1]["reason"], "the reference failed"));
}

TEST_F(FormulaFree, AToleranceAcceptsOnlyWhatItSays) {
    const json cases =
        run_all({rows_case("nearly", kAgainstRight, kByReference),
                 rows_case("nearly", R"({"name": "t", "params": {"reference": "right"}})",
                           R"({"check": "reference", "rtol": 1e-6})"),
                 rows_case("right", R"({"inject": {"corrupt": 54321}})", R"({"rtol": 0.1})")});
    EXPECT_EQ(verdicts(), "fail:wrong_result pass:ok fail:wrong_result");
    EXPECT_EQ(causes_in(cases[0]), "rounding");
    EXPECT_EQ(cases[2]["first_bad"], 54321);
}

TEST_F(FormulaFree, EachMistakeHasItsOwnMessage) {
    const std::vector<std::array<std::string, 3>> mistakes{
        {"{}", R"({"check": "repeat"})", "did you mean 'repeats'"},
        {"{}", R"({"count": 5})", "either a 'count' or a 'shape'"},
        {"{}", R"({"shape": ["rows", 0]})", "args[1].shape[1]: the axis is 0"},
        {"{}", R"({"shape": ["2^40", "2^40"]})", "overflow"},
        {"{}", R"({"check": "written", "data": "random"})", "neither filled nor returned"},
        {"{}", R"({"data": "random", "range": [2, 1]})", "a range is [LEAST, MOST]"},
        {"{}", R"({"returned": true})", "only Python"},
        {"{}", kByReference, "needs a 'reference'"},
        {kAgainstRight, "{}", "nothing would be compared"},
        {kAgainstRight, kByReference, "its own reference"}};
    for (const auto& [changes, of_y, message] : mistakes) {
        EXPECT_TRUE(has(mistake_in(rows_case("right", changes, of_y)), message));
    }
}
