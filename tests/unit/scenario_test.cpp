#include "scenario/selection.h"
#include "scenario_text.h"

using namespace culimit;

TEST(Scenario, MistakesNameFilePlaceAndCause) {
    const std::string add = R"({"probe": "vector_add", )";
    for (const auto& [entry, message] : std::vector<std::pair<std::string, std::string>>{
             {R"({"probe": "vectoradd"})",
              "s.json:1: cases[0].probe: unknown probe 'vectoradd'; did you mean 'vector_add'?"},
             {R"({"probe": "grid", "swep": {}})", "did you mean 'sweep'"},
             {R"({"probe": "vector_add"})", "needs 'elements'"},
             {add + R"("params": {"elements": 1, "elements": 2}})", "duplicate key 'elements'"},
             {add + R"("params": {"elements": -5}})",
              "cases[0].params.elements: 'elements' is negative"},
             {add + R"("params": {"elements": 1.5}})", "not a whole number"},
             {add + R"("params": {"elements": true}})", "expected a number"},
             {add + R"("params": {"elements": 18446744073709551617}})", "overflow"},
             {add + R"("params": {"elements": "2^62"}})", "overflow"},
             {add + R"("params": {"elements": "2^50"}})", "only 32-bit dimensions"},
             {add + R"("params": {"elements": "8 / n"}, "sweep": {"n": [1, 0]}})",
              "division by zero (at n=0)"},
             {add + R"("params": {"elements": 1, "type": "f23"}})", "unknown type 'f23'"},
             {add + R"("params": {"elements": "device.fre_memory"}})",
              "did you mean 'device.free_memory'"},
             {add + R"("params": {"elements": "a"}, "vars": {"a": "b", "b": "a"}})",
              "depends on itself"},
             {add + R"("params": {"elements": 1}, "sweep": {"blok": [1]}})",
              "did you mean 'block'"},
             {add + R"("params": {"elements": 1}, "sweep": {"elements": [1]}})",
              "fixed here and also swept"},
             {add + R"("sweep": {"elements": [1, 1]}})", "duplicate id"},
             {add + R"("sweep": {"elements": []}})", "empty"},
             {add + R"("sweep": {"elements": {"from": 1, "to": "2^40"}}})",
              "more cases than the limit"},
             {add + R"("sweep": {"elements": {"from": 1, "to": 9, "step": 0}}})", "step"},
             {add + R"("sweep": {"elements": [1]}, "where": "elements > 1"})",
              "would test nothing"},
             {add + R"("sweep": {"elements": [1]}, "where": "type == 'f33'"})", "f33"},
             {add + R"("search": {"elements": {"from": 9, "to": 9}}})", "must end above its start"},
             {add + R"("params": {"elements": 4}, "inject": {"corrupt": 4}})",
              "cannot corrupt element 4"},
             {R"({"probe": "grid", "expect": "not_run"})", "cannot be expected"},
             {R"({"probe": "grid", "timeout": "long"})", "cases[0].timeout"},
             {R"({"probe": "grid"}, {"probe": "grid"})", "cases[1]: duplicate id 's/grid'"},
             {"{\"probe\":\n\n grid}", "s.json:3"},
             {std::string(1000, '['), "limit"}}) {
        EXPECT_TRUE(has(mistake_of(entry), message)) << entry.substr(0, 200);
    }
}

TEST(Scenario, AFileAsPeopleSaveItReadsTheSame) {
    const std::vector<Case> cases = cases_of_file(
        "\xEF\xBB\xBF// mine\r\n{\"cases\": [\r\n"
        R"({"probe": " Vector_Add", /* big */ "params": {"elements": 2.4e9, "type": "F64", "bounds_check": "true"}}]})");
    ASSERT_EQ(cases.size(), 1);
    EXPECT_EQ(number_in(cases[0], "elements"), 2400000000);
    EXPECT_EQ(number_in(cases[0], "per_thread"), 2);
}

TEST(Scenario, IdsAreAsWrittenAndNeedNoQuoting) {
    const std::vector<Case> cases = cases_of(R"x({"name": "my $(case)", "probe": "vector_add",
        "sweep": {"elements": ["2^10 + 1", "0.5 * (device.max_grid_y + 1)"]}})x");
    EXPECT_EQ(cases.at(0).id, "s/my-__case_/elements=2^10+1");
    EXPECT_EQ(cases.at(1).id, "s/my-__case_/elements=0.5x_device.max_grid_y+1_");
    EXPECT_EQ(shell_quoted(cases[1].id), cases[1].id);
    EXPECT_EQ(number_in(cases[1], "elements"), 32768);
}

TEST(Scenario, VarsAndParametersMayUseEachOther) {
    const Case only =
        cases_of_file(
            R"({"vars": {"rows": 3}, "cases": [{"probe": "vector_add", "vars": {"n": "rows * block"},
        "params": {"elements": "n + 1", "block": 64}}]})")
            .at(0);
    EXPECT_EQ(number_in(only, "elements"), 193);
    EXPECT_EQ(number_in(only, "n"), 192);
}

TEST(Scenario, StandardIncludesQuickAndNamesNothingTwice) {
    EXPECT_EQ(select_scenarios({"quick", "standard", "grid"}).size(), select_scenarios({}).size());
    EXPECT_GT(select_scenarios({}).size(), select_scenarios({"quick"}).size());
}

TEST(Scenario, ShippedRefusalsNameTheirError) {
    int refusals = 0;
    for (const Case& one : expand(shipped_scenarios(), host_facts())) {
        if (one.expects(Outcome::refused)) {
            EXPECT_FALSE(one.expect.back().errors.empty()) << one.id;
            ++refusals;
        }
    }
    EXPECT_GT(refusals, 10);
}
