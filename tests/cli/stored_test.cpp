// What earlier releases stored must open, whole.
#include "program.h"

namespace {

class Stored : public ProgramTest {
protected:
    Stored() { std::filesystem::copy("tests/stored/format-1", folder.path() / "old"); }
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
    const std::filesystem::path old = std::filesystem::absolute("tests/stored/format-1-kernel");
    culimit({"run", old / "scenario.json", "--out", "new", device_flags[0], device_flags[1]});
    const json compared = json::parse(culimit({"compare", old, "new", "--json"}).out);
    EXPECT_EQ(compared["compared"], 7);
    EXPECT_EQ(compared["regressions"], 0);
    EXPECT_EQ(compared["fixes"], 0);
    EXPECT_EQ(compared["sets"][0]["sizes_differ"], json::array());
}

TEST_F(Stored, AFormat1RunOfAKernelKeepsItsSourceDiagnosisAndFindings) {
    const std::filesystem::path old = std::filesystem::absolute("tests/stored/format-1-kernel");
    std::filesystem::create_directory(folder.path() / "journal");
    std::filesystem::copy(old / "journal.jsonl", folder.path() / "journal");
    for (const std::string& run : Words{old, "journal"}) {
        EXPECT_EQ(culimit({"bundle", run, "--out", "b.zip"}).code, 0);
        const std::string issue = shell("unzip -p b.zip '*/ISSUE.md'").out;
        EXPECT_TRUE(has(issue, "consistent with a dropped tail"));
        EXPECT_TRUE(has(issue, "memcheck found nothing"));
        EXPECT_TRUE(has(shell("unzip -p b.zip '*/source/add.cu' && rm b.zip").out, "i < LAST"));
    }
}

TEST_F(Stored, AFormat1RunOfLoadsKeepsItsFiguresAndTelemetry) {
    const std::filesystem::path old = std::filesystem::absolute("tests/stored/format-1-load");
    std::filesystem::create_directory(folder.path() / "journal");
    std::filesystem::copy(old / "journal.jsonl", folder.path() / "journal");
    for (const std::string& run : Words{old, "journal"}) {
        EXPECT_TRUE(has(culimit({"report", run}).out, "714 TFLOP/s"));
    }
    EXPECT_TRUE(has(culimit({"report", old}).out, "up to 64 C, 723 W of 700 W"));
    EXPECT_EQ(culimit({"bundle", old, "--case", "burn-in/pulsed/type=f32", "--out", "b.zip"}).code,
              0);
    EXPECT_TRUE(has(shell("unzip -p b.zip '*/repro.cu'").out, "cublasGemmEx"));
}
