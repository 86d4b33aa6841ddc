// Scenarios that are valid, and do not say what their authors meant.
#include "scenario/selection.h"
#include "scenario_text.h"

using namespace culimit;

namespace {

Scenario scenario_with(const std::string& vars, const std::string& entry) {
    return read_scenario({"s.json", R"({"vars": {)" + vars + R"(}, "cases": [{)" + entry + "}]}"},
                         [](const std::string& /*path*/) { return std::string(); });
}

std::string warnings_for(const std::string& vars, const std::string& rest) {
    return joined(scenario_with(vars, R"("probe": "vector_add", )" + rest).warnings, "\n");
}

std::string refusal_of(const Scenario& scenario) {
    return error_of<InputError>([&] { check_without_device({scenario}); });
}

Scenario scenario_filling(const std::string& formula) {
    return scenario_with(R"("n": 9)", R"("probe": "kernel", "params": {"source": "k.cu",
        "entry": "k", "grid": 1, "block": 1, "args": [{"buffer": "f32", "count": "n", "fill": ")" +
                                          formula + "\"}]}");
}

} // namespace

TEST(LikelyMistakes, AVarThatReachesNoParameterIsNamed) {
    const std::string fixed = R"("params": {"elements": 1000})";
    EXPECT_EQ(warnings_for("", fixed + R"(, "vars": {"n": 1000}, "sweep": {"n": [1, 2]})"),
              "s.json:1: cases[0]: no parameter or argument uses the var 'n', so the same case is "
              "run at each of its values");
    EXPECT_TRUE(
        has(warnings_for("", fixed + R"(, "sweep": {"n": [1, 2]}, "where": "n > 1")"), "'n'"));
    EXPECT_TRUE(
        has(warnings_for("", fixed + R"(, "vars": {"m": "2 * n"}, "sweep": {"n": [1]})"), "'n'"));
    EXPECT_TRUE(has(warnings_for(R"("block": 1024)", fixed), "vars.block: no parameter"));
    EXPECT_EQ(warnings_for(R"("n": 1, "on": true)", R"("vars": {"m": "2 * n"}, "where": "on",
                  "sweep": {"n": [1, 2], "elements": {"from": 1, "to": "m"}})"),
              "");
}

TEST(LikelyMistakes, TheShippedScenariosAndExamplesHaveNone) {
    EXPECT_EQ(warnings_of(shipped_scenarios()), std::vector<std::string>{});
    EXPECT_EQ(
        warnings_of(select_scenarios({"examples/cuda", "examples/pytorch", "examples/triton"})),
        std::vector<std::string>{});
}

TEST(LikelyMistakes, ANameThatIsAVarAndAParameterIsRefusedWhereItIsUsed) {
    const std::string start = R"("probe": "vector_add", "params": {"elements": "4 * block")";
    const Scenario clashing = scenario_with(R"("block": 1024)", start + R"(, "block": 32})");
    EXPECT_TRUE(has(refusal_of(clashing),
                    "cases[0].params.elements: 'block' is both a parameter of "
                    "vector_add and the scenario's var on line 1"));
    // As a run of an earlier release has stored it.
    EXPECT_EQ(expand({clashing}, host_facts()).size(), 1);
    for (const std::string rest : {R"(, "block": 1024})", R"(}, "sweep": {"block": [32]})"}) {
        EXPECT_TRUE(scenario_with(R"("block": 1024)", start + rest).mistakes.empty()) << rest;
    }
    EXPECT_TRUE(scenario_with(R"("m": 9)", R"("probe": "gemm", "params": {"m": 1, "n": 2, "k": 3})")
                    .mistakes.empty());
}

TEST(LikelyMistakes, AFormulaThatWouldDropItsValueIsRefused) {
    for (const auto& [formula, cause] :
         Named<std::string>{{"hash(i) % 1,000", "args[0].fill: in C++, this comma"},
                            {"2 * (0,5 * i)", "this comma"},
                            {"min(i,1,000)", "'1,000' is read as two"},
                            {"i = 0 ? 1 : 2", "'=' assigns"}}) {
        EXPECT_TRUE(has(refusal_of(scenario_filling(formula)), cause));
    }
    for (const char* const formula :
         {"min(5,100)", "fmaf((i), 2, 1)", "i <= 1 || i == 3 || i != 4",
          "[=](int a, int b) { int c = a, d = b; return c + d; }(i, 1)"}) {
        EXPECT_EQ(warnings_of({scenario_filling(formula)}), std::vector<std::string>{});
    }
}

TEST(LikelyMistakes, SoIsAThousandsSeparatorAmongAFunctionsArguments) {
    EXPECT_TRUE(
        has(mistake_of(R"j({"probe": "vector_add", "params": {"elements": "max(5, 1,000)"}})j"),
            "without leading zeros or thousands separators"));
    EXPECT_TRUE(has(warnings_for("", R"j("params": {"elements": "max(5, 2,500)"})j"), "'2,500'"));
}

TEST(LikelyMistakes, AndOneInAListOfValues) {
    const auto warnings = [](const std::string& values) {
        return warnings_for("", R"("sweep": {"elements": )" + values + "}");
    };
    EXPECT_TRUE(has(warnings("[1, 2,147,483,648]"),
                    "s.json:1: cases[0].sweep.elements[1]: '2,147,483,648' is read as 4 numbers"));
    for (const char* const values : {"[65,536]", "[4,294,967,297]", "[12,345, 23,456]",
                                     R"({"around": [16,777,216]})", R"(["2^8",65,535])"}) {
        EXPECT_TRUE(has(warnings(values), "without thousands separators")) << values;
    }
    for (const char* const values :
         {"[128,256,512]", "[100,200,300]", "[65, 536]", "[128,256, 1024]", "[1,2,3, 1000,100]"}) {
        EXPECT_EQ(warnings(values), "") << values;
    }
    const Scenario including = read_scenario(
        {"s.json", R"({"include": "l.json", "cases": {"probe": "grid"}})"},
        [](const std::string& /*path*/) { return R"({"lists": {"sizes": [65,536]}})"; });
    EXPECT_TRUE(has(joined(including.warnings, "\n"), "l.json:1: lists.sizes[0]: '65,536'"));
}
