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
