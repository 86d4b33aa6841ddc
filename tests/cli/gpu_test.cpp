// The shipped suites on a real GPU. None of this faults it.
#include "program.h"

namespace {

class Gpu : public ProgramTest {
protected:
    void SetUp() override {
        const json info = json::parse(culimit({"info", "--json"}).out);
        if (info["devices"].empty()) {
            GTEST_SKIP() << info["gpu_error"].get<std::string>();
        }
    }

    void expect_to_pass(const Words& flags) {
        Words words{"run", "standard", "pitfalls", "selftest", "--out", "run"};
        words.insert(words.end(), flags.begin(), flags.end());
        const Finished run = culimit(words);
        EXPECT_EQ(run.code, 0) << run.out << run.err;
        EXPECT_EQ(report()["gpu_tested"], true);
    }
};

} // namespace

TEST_F(Gpu, SuitesPassWithTheToolkitFound) {
    expect_to_pass({});
}

TEST_F(Gpu, UsersKernelsRunWithEveryKindOfArgumentAndLaunch) {
    const Finished run = culimit(
        {"run", std::filesystem::absolute("tests/user_code/launches.json"), "--out", "run"});
    EXPECT_EQ(run.code, 0) << run.out << run.err;
}

TEST_F(Gpu, WhatInitWritesForRealFilesPasses) {
    for (const std::string name : {"with_cub", "with_groups", "with_params", "with_vector"}) {
        culimit({"init", std::filesystem::absolute("tests/user_code/" + name + ".cu"), "--out",
                 name + ".json"});
        const Finished run = culimit({"run", name + ".json", "--out", name});
        EXPECT_EQ(run.code, 0) << run.out << run.err;
    }
}

TEST_F(Gpu, SuitesPassWithTheFatbin) {
    expect_to_pass({"--toolkit", "embedded"});
}
