#include "program.h"

using Bisect = ProgramTest;

TEST_F(Bisect, NarrowsToAdjacentValuesWithoutTheScenariosFile) {
    run_cases(R"({"name": "wraps", "probe": "index_width", "vars": {"n": 1500000},
                  "params": {"index": "mul24", "unit": "bytes", "type": "f64", "elements": "n"}})");
    std::filesystem::remove(folder.path() / "s.json");
    std::filesystem::remove(folder.path() / "run/journal.jsonl");
    const Finished narrowed = culimit({"bisect", "run", "s/wraps", "--out", "pair"});
    EXPECT_EQ(narrowed.code, 0) << narrowed.err;
    EXPECT_TRUE(has(narrowed.out, "elements = 1,048,576 always passes, in 10 runs\nelements = "
                                  "1,048,577 always fails, in 10 runs"));
    EXPECT_EQ(verdicts("pair"), "pass:ok fail:wrong_result");
    EXPECT_EQ(culimit({"bundle", "pair"}).code, 0);
    EXPECT_TRUE(has(shell("unzip -p pair/bundle.zip '*/ISSUE.md'").out,
                    "Right at elements = 1,048,576, and wrong at elements = 1,048,577."));
}

TEST_F(Bisect, DefaultsFollowTheParameter) {
    use_fake_toolkit();
    environment["FAKE_BLAS"] = "drop_tail";
    run_cases(R"({"name": "tail", "probe": "gemm", "params": {"m": 2, "n": 2, "k": 129}})");
    const Finished narrowed =
        culimit({"bisect", "run", "s/tail", "--param", "k", "--repeat", "2", "--out", "pair"});
    EXPECT_EQ(narrowed.code, 0) << narrowed.err;
    json params = report("pair")["cases"][0]["params"];
    EXPECT_EQ(params["k"].get<int>() % 64, 0);
    EXPECT_EQ(params["ldb"], params["k"]);
}

TEST_F(Bisect, SaysWhyItCannot) {
    run_cases(
        R"({"name": "fine", "probe": "grid"}, {"name": "always", "probe": "grid", "params": {"grid_x": 9}, "inject": "crash"},
                 {"name": "faults", "probe": "vector_add", "guard": "end", "params": {"elements": 4, "bounds_check": false}})");
    for (const auto& [words, code, cause] : std::vector<std::tuple<Words, int, std::string>>{
             {{"s/fine"}, 2, "nothing to narrow"},
             {{"s/none"}, 2, "no such case"},
             {{"s/always", "--param", "gridx"}, 2, "did you mean 'grid_x'"},
             {{"s/faults"}, 2, "needs --allow-faults"},
             {{"s/always"}, 3, "no smaller value was right"}}) {
        Words command{"bisect", "run"};
        command.insert(command.end(), words.begin(), words.end());
        const Finished narrowed = culimit(command);
        EXPECT_EQ(narrowed.code, code) << cause;
        EXPECT_TRUE(has(narrowed.err, cause));
    }
}
