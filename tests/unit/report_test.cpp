#include "model/result/report.h"
#include "output/terminal/progress.h"
#include "tests/assertions.h"

using namespace culimit;

namespace {

int exit_code_of(const std::vector<Verdict>& verdicts, Ending ending = {}) {
    Report report{.ending = std::move(ending)};
    for (const Verdict verdict : verdicts) {
        report.cases.push_back({.verdict = verdict});
    }
    return report.exit_code();
}

} // namespace

TEST(ExitCode, FollowsTheOrderSignalFailureUntested) {
    EXPECT_EQ(exit_code_of({Verdict::pass, Verdict::skip}), 0);
    EXPECT_EQ(exit_code_of({}), 3);
    EXPECT_EQ(exit_code_of({Verdict::skip}), 3);
    EXPECT_EQ(exit_code_of({Verdict::pass, Verdict::error}), 3);
    EXPECT_EQ(exit_code_of({Verdict::pass}, {.could_not_test = true}), 3);
    EXPECT_EQ(exit_code_of({Verdict::fail, Verdict::error}), 1);
    EXPECT_EQ(exit_code_of({Verdict::fail}, {.signal = 2}), 130);
    EXPECT_EQ(worse_exit_code(3, 1), 1);
    EXPECT_EQ(worse_exit_code(0, 3), 3);
    EXPECT_EQ(worse_exit_code(143, 1), 143);
}

TEST(Progress, TimeLeftFollowsThePaceSoFar) {
    const Progress progress({18, 2, 20});
    EXPECT_EQ(progress.describe(0, 0), "[....................] 0/3, about 40 s left");
    EXPECT_EQ(progress.describe(1, 38), "[#########...........] 1/3, about 44 s left");
}

TEST(Text, AQuotedWordSurvivesAShell) {
    EXPECT_EQ(shell_quoted("it's $HOME"), R"('it'\''s $HOME')");
}
