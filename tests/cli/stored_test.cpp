// What earlier releases stored must open, whole.
#include "program.h"

#include <fstream>

namespace {

class Stored : public ProgramTest {
protected:
    Stored() { std::filesystem::copy("tests/stored/format-1", folder.path() / "old"); }

    // The stored run's folder, and one that has only its journal.
    Words report_and_journal_of(const std::string& kind) {
        const std::filesystem::path old =
            std::filesystem::absolute("tests/stored/format-1-" + kind);
        std::filesystem::create_directory(folder.path() / "journal");
        std::filesystem::copy(old / "journal.jsonl", folder.path() / "journal");
        return {old, "journal"};
    }

    void expect_same_again(const std::filesystem::path& old, int cases) {
        culimit({"run", old / "scenario.json", "--out", "new", device_flags[0], device_flags[1]});
        const json compared = json::parse(culimit({"compare", old, "new", "--json"}).out);
        EXPECT_EQ(compared["compared"], cases);
        EXPECT_EQ(compared["regressions"], 0);
        EXPECT_EQ(compared["fixes"], 0);
        EXPECT_EQ(compared["sets"][0]["sizes_differ"], json::array());
    }
};

} // namespace

TEST_F(Stored, AFormat1ReportAndItsJournalTellTheSame) {
    const Finished from_report = culimit({"report", "old", "--format", "junit"});
    EXPECT_TRUE(has(from_report.out, R"(tests="6" failures="1" errors="0" skipped="1")"));
    std::filesystem::create_directory(folder.path() / "journal");
    std::filesystem::copy(folder.path() / "old/journal.jsonl", folder.path() / "journal");
    EXPECT_EQ(culimit({"report", "journal", "--format", "junit"}).out, from_report.out);
}

TEST_F(Stored, AFormat1ScenarioGivesTheSameCasesAndVerdicts) {
    folder.write(
        "again.json",
        json::parse(folder.read("old/report.json"))["scenarios"][0]["text"].get<std::string>());
    culimit({"run", "again.json", "--device", "host", "--out", "new"});
    const json compared = json::parse(culimit({"compare", "old", "new", "--json"}).out);
    EXPECT_EQ(compared["compared"], 5);
    EXPECT_EQ(compared["regressions"], 0);
    EXPECT_EQ(compared["fixes"], 0);
    EXPECT_EQ(compared["sets"][0]["sizes_differ"], json::array());
}

TEST_F(Stored, AFormat1FailureCanBeBundledAndBisected) {
    EXPECT_EQ(culimit({"bundle", "old"}).code, 0);
    EXPECT_TRUE(has(culimit({"bisect", "old", "stored/wraps/elements=2^20+1", "--repeat", "2"}).out,
                    "elements = 1,048,577 always fails"));
}

TEST_F(Stored, AFormat1ScenarioWithEveryKeyGivesTheSameCasesAndVerdicts) {
    use_fake_nvrtc();
    expect_same_again(report_and_journal_of("kernel").front(), 7);
}

TEST_F(Stored, AFormat1RunOfAKernelKeepsItsSourceDiagnosisAndFindings) {
    for (const std::string& run : report_and_journal_of("kernel")) {
        EXPECT_EQ(culimit({"bundle", run, "--out", "b.zip"}).code, 0);
        const std::string issue = shell("unzip -p b.zip '*/ISSUE.md'").out;
        EXPECT_TRUE(has(issue, "consistent with a dropped tail"));
        EXPECT_TRUE(has(issue, "memcheck found nothing"));
        EXPECT_TRUE(has(shell("unzip -p b.zip '*/source/add.cu' && rm b.zip").out, "i < LAST"));
    }
}

TEST_F(Stored, AFormat1RunOfLoadsKeepsItsFiguresAndTelemetry) {
    const Words runs = report_and_journal_of("load");
    const std::string& old = runs.front();
    for (const std::string& run : runs) {
        EXPECT_TRUE(has(culimit({"report", run}).out, "714 TFLOP/s"));
    }
    EXPECT_TRUE(has(culimit({"report", old}).out, "up to 64 C, 723 W of 700 W"));
    EXPECT_EQ(culimit({"bundle", old, "--case", "burn-in/pulsed/type=f32", "--out", "b.zip"}).code,
              0);
    EXPECT_TRUE(has(shell("unzip -p b.zip '*/repro.cu'").out, "cublasGemmEx"));
}

TEST_F(Stored, AFormat1HuntKeepsItsFindingsAndCoverage) {
    const std::string title = "cublasSgemm_v2 f32: wrong results once C spans 2^32 elements";
    for (const std::string& run : report_and_journal_of("hunt")) {
        const std::string page = culimit({"report", run, "--format", "markdown"}).out;
        EXPECT_TRUE(has(page, "12 kernels, 24 cases, 1 finding"));
        EXPECT_TRUE(has(page, title));
        EXPECT_EQ(culimit({"bundle", run, "--out", "b.zip"}).code, 0);
        EXPECT_TRUE(has(shell("unzip -p b.zip '*/repro.cu' && rm b.zip").out, "wrong_ldc"));
    }
}

TEST_F(Stored, AFormat1FindingIsTheSameAsInANewHuntAndItsScenarioReplays) {
    use_fake_toolkit();
    environment["FAKE_BLAS"] = "planted";
    const std::filesystem::path old = report_and_journal_of("hunt").front();
    culimit({"hunt", "gemm", "--max-cases", "60", "--max-memory", "128MiB", "--out", "new",
             device_flags[0], device_flags[1]});
    EXPECT_TRUE(has(culimit({"compare", old, "new"}).out, " came, 0 went"));
    culimit({"run", old / "findings.json", "--out", "run", device_flags[0], device_flags[1]});
    EXPECT_EQ(verdicts(), "fail:wrong_result pass:ok");
}

TEST_F(Stored, AFormat1RunOfAFunctionKeepsItsSourceAndGivesTheSameVerdicts) {
    const Words runs = report_and_journal_of("call");
    for (const std::string& run : runs) {
        EXPECT_EQ(culimit({"bundle", run, "--out", "b.zip"}).code, 0);
        EXPECT_TRUE(has(shell("unzip -p b.zip '*/ISSUE.md'").out, "a dropped tail"));
        EXPECT_TRUE(has(shell("unzip -p b.zip '*/halve.cpp' && rm b.zip").out, "count / 2 * 2"));
    }
    expect_same_again(runs.front(), 4);
}

TEST_F(Stored, AFormat1RunKeepsWhatItsCardsHealthRestsOn) {
    const Finished shown = culimit({"report", report_and_journal_of("health").front()});
    EXPECT_TRUE(has(shown.out, "health: bad"));
    EXPECT_TRUE(has(shown.out, "remapping awaits a reset"));
}

TEST_F(Stored, AFormat1ScenarioWithListsAndVarsNamedAsParametersGivesTheSameCases) {
    use_fake_toolkit();
    const std::filesystem::path old = report_and_journal_of("lists").front();
    expect_same_again(old, 20);
    const json before = json::parse(std::ifstream(old / "report.json"))["cases"];
    // The routine has more parameters now, which `sizes_differ` has shown to be at their defaults.
    const json now = report("new")["cases"].back()["params"];
    for (const auto& [name, value] : before.back()["params"].items()) {
        EXPECT_EQ(now.at(name), value) << name;
    }
}
