// Vars that have the names of parameters.
#include "scenario_text.h"

using namespace culimit;

TEST(Vars, AVarKeepsItsMeaningAndTheParameterItsDefault) {
    const std::vector<Case> cases =
        cases_of_file(R"({"vars": {"ldd": 7, "stride_b": "elements"}, "cases": [
        {"name": "a", "probe": "gemm", "vars": {"stride_a": 1}, "sweep": {"stride_a": [2, 3]},
         "params": {"m": 4, "n": 5, "k": 6, "lda": "m + stride_a", "ldc": "ldd"}},
        {"probe": "spmm", "vars": {"trans_b": 9}, "params": {"m": "trans_b", "n": 2, "k": 3}}]})");
    ASSERT_EQ(cases.size(), 3);
    EXPECT_EQ(cases[1].id, "s/a/stride_a=3");
    EXPECT_EQ(number_in(cases[1], "lda"), 7);
    EXPECT_EQ(number_in(cases[1], "stride_a"), 7 * 6);
    EXPECT_EQ(number_in(cases[1], "ldc"), 7);
    EXPECT_EQ(number_in(cases[1], "stride_d"), 4 * 5);
    EXPECT_EQ(number_in(cases[2], "m"), 9);
    EXPECT_EQ(number_in(cases[2], "ldb"), 3);
}

TEST(Vars, AVarThatWasMeantAsTheParameterIsAMistake) {
    const std::string start = R"({"probe": "gemm", "params": {"m": 4, "n": 5, "k": 6}, )";
    EXPECT_TRUE(has(mistake_of(start + R"("vars": {"stride_a": 99}})"),
                    "'stride_a' is a parameter of gemm, and also a var"));
    EXPECT_TRUE(has(mistake_of(start + R"("vars": {"lda": 99}})"), "set it in 'params'"));
    EXPECT_EQ(number_in(cases_of(start + R"("sweep": {"stride_a": [99]}})")[0], "stride_a"), 99);
}

TEST(Vars, AnyParametersNameMeansTheVarWithAWarningUnlessTheCaseSweepsTheParameter) {
    const std::string text = R"({"vars": {"lda": 9}, "cases": [
        {"name": "a", "probe": "gemm", "params": {"m": 4, "n": 5, "k": 6, "ldc": "lda"}},
        {"probe": "gemm", "params": {"m": 4, "n": 5, "k": 6}, "sweep": {"lda": [7]}}]})";
    const std::vector<Case> cases = cases_of_file(text);
    EXPECT_EQ(number_in(cases.at(0), "ldc"), 9);
    EXPECT_EQ(number_in(cases.at(0), "lda"), 4);
    EXPECT_EQ(number_in(cases.at(1), "lda"), 7);
    EXPECT_TRUE(has(read_scenario({"s.json", text}).warnings.at(0), "'lda' means the var here"));
}
