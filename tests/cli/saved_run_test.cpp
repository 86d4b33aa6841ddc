// Reports that are damaged, and folders of runs that never began.
#include "program.h"

#include "support/text.h"

namespace {

using SavedRun = ProgramTest;

const std::string kPassAndFailure = R"({"name": "a", "probe": "grid"},
    {"name": "b", "probe": "vector_add", "params": {"elements": 9}, "inject": {"corrupt": 3}})";

} // namespace

TEST_F(SavedRun, CasesThatDisagreeWithTheSummaryAreRefused) {
    run_cases(kPassAndFailure);
    json edited = report();
    edited["cases"][1]["verdict"] = "pass";
    json shortened = report();
    shortened["cases"].erase(1);
    for (const std::string& text :
         {edited.dump(), shortened.dump(), recounted(edited), recounted(shortened)}) {
        folder.write("run/report.json", text);
        const Finished printed = culimit({"report", "run", "--format", "junit"});
        EXPECT_EQ(printed.code, 2);
        EXPECT_TRUE(has(printed.err, "run/report.json: cannot use the report: it is damaged"));
    }
}

TEST_F(SavedRun, TheJournalStandsInForACutReport) {
    run_cases(kPassAndFailure);
    shell("cp -r run whole && truncate -s 500 run/report.json");
    const Finished printed = culimit({"report", "run", "--format", "junit"});
    EXPECT_TRUE(
        has(printed.err, "run/report.json is cut short or damaged, so its journal was read"));
    EXPECT_TRUE(has(printed.out, R"(tests="2" failures="1" errors="0")"));
    EXPECT_EQ(culimit({"compare", "whole", "run"}).code, 0);
    EXPECT_FALSE(has(culimit({"report", "run"}).out, "incomplete"));
    shell("head -n 3 whole/journal.jsonl > run/journal.jsonl");
    EXPECT_TRUE(has(culimit({"report", "run", "--format", "junit"}).out, R"(errors="1")"));
    shell("rm run/journal.jsonl");
    EXPECT_TRUE(has(culimit({"report", "run"}).err, "it is cut short or is not JSON"));
}

TEST_F(SavedRun, AGpuWhoseTelemetryWasCutOffIsNotGood) {
    use_fake_driver();
    run_cases(R"({"probe": "grid"})");
    shell("truncate -s 500 run/report.json");
    EXPECT_EQ(culimit({"fleet", "run"}).code, 3);
}

TEST_F(SavedRun, ARunThatNeverBeganBlocksNeitherItsFolderNorResume) {
    use_fake_driver();
    for (const Words& again : {Words{"run", "--resume", "run"}, command_for(R"({"probe": "grid"})"),
                               command_for(R"({"probe": "grid"})", {"--resume"})}) {
        std::filesystem::remove_all(folder.path() / "run");
        environment["FAKE_DEVICES"] = "0";
        EXPECT_EQ(run_cases(R"({"probe": "grid"})").code, 3);
        environment["FAKE_DEVICES"] = "1";
        const Finished run = culimit(again);
        EXPECT_EQ(run.code, 0) << run.err;
        EXPECT_EQ(verdicts(), "pass:ok");
    }
    shell("rm run/journal.jsonl");
    EXPECT_EQ(run_cases(R"({"probe": "grid"})").code, 2);
}

TEST_F(SavedRun, NorDoesOneOfAllGpus) {
    use_fake_driver();
    environment["FAKE_DEVICES"] = "0";
    EXPECT_EQ(run_cases(R"({"probe": "grid"})", {"--device", "all"}).code, 3);
    environment["FAKE_DEVICES"] = "2";
    EXPECT_EQ(culimit({"run", "--resume", "run"}).code, 0);
    EXPECT_TRUE(has(culimit({"report", "run"}).out, "2 of 2 runs passed"));
}

TEST_F(SavedRun, OutputThatCannotBeWrittenIsNoSuccess) {
    run_cases(R"({"probe": "grid"})");
    for (const std::string words :
         {"compare run run", "fleet run", "list", "check s.json", "--help"}) {
        const Finished full = shell(culimit_path() + " " + words + " >/dev/full");
        EXPECT_EQ(full.code, 3) << words;
        EXPECT_TRUE(has(full.err, "cannot write to standard output"));
    }
}

TEST_F(SavedRun, AWarningGoesToStandardErrorAndIntoTheReport) {
    const Finished run =
        run_cases(R"({"probe": "grid", "vars": {"n": 1}, "sweep": {"n": [1, 2]}})");
    EXPECT_EQ(run.code, 0);
    EXPECT_TRUE(
        has(run.err, "warning: s.json:1: cases[0]: no parameter or argument uses the var 'n'"));
    EXPECT_TRUE(has(report()["warnings"][0], "the var 'n'"));
    EXPECT_TRUE(has(culimit({"report", "run"}).out, "Warning: s.json"));
}
