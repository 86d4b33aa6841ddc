// `report`: JUnit, Markdown and HTML.
#include "program.h"

namespace {

const std::string kHostile =
    "</script><img src=x onerror=alert(1)> ]]> & `a`|b @someone \xef\xbf\xbf";

class Formats : public ProgramTest {
protected:
    void SetUp() override {
        folder.write("s.json",
                     json{{"name", kHostile},
                          {"cases", R"([{"probe": "grid", "sweep": {"grid_y": [1, 65535, 65536]}},
            {"probe": "vector_add", "sweep": {"elements": [1000, "2^39"]}}])"_json}}
                         .dump());
        culimit({"run", "s.json", "--device", "host", "--out", "run"});
    }

    // The same run, with that many distinct failures.
    void multiply(int count) {
        json run = report();
        json failure = run["cases"][2];
        failure["reason"] = std::string(300, 'x');
        for (int at = 0; at < count; ++at) {
            failure["id"] = "s/sweep" + std::to_string(at / 4) + "/grid_y=" + std::to_string(at);
            failure["params"]["grid_y"] = at;
            run["cases"].push_back(failure);
        }
        folder.write("run/report.json", recounted(run));
    }

    std::string xpath(const std::string& query) {
        folder.write("junit.xml", culimit({"report", "run", "--format", "junit"}).out);
        const Finished found = shell("xmllint --xpath '" + query + "' junit.xml");
        EXPECT_EQ(found.err, "");
        return found.out.substr(0, found.out.find('\n'));
    }
};

} // namespace

TEST_F(Formats, JunitIsWellFormedAndCountsEveryCase) {
    EXPECT_EQ(xpath("concat(/testsuites/@tests, count(//testcase), /testsuites/@failures, "
                    "count(//failure), count(//skipped))"),
              "55111");
    EXPECT_TRUE(
        has(xpath("string(//testsuite/@name)"), "</script><img src=x onerror=alert(1)> ]]> &"));
}

TEST_F(Formats, JunitOfARunThatTestedNothingIsNotGreen) {
    std::filesystem::remove_all(folder.path() / "run");
    run_cases(R"({"probe": "vector_add", "params": {"elements": "2^39"}})");
    EXPECT_EQ(xpath("count(//error)"), "1");
}

TEST_F(Formats, MarkdownKeepsTextAsTextAndFitsAnIssue) {
    EXPECT_TRUE(has(culimit({"report", "run", "--format", "markdown"}).out,
                    "| `` </script><img src=x onerror=alert(1)> ]]> & `a`\\|b @someone"));
    multiply(20000);
    const std::string text = culimit({"report", "run/report.json"}).out;
    EXPECT_LE(text.size(), 65536);
    EXPECT_TRUE(has(text, "5,001 distinct failures"));
}

TEST_F(Formats, ThePageRendersInABrowserWithItsTextAsText) {
    if (!has_browser()) {
        GTEST_SKIP() << "no chromium";
    }
    const std::string body = rendered("run/report.html");
    for (const char* const part :
         {"Failed</span>: 3 passed, 1 failed, 1 skipped", "no GPU was tested", "grid y is 65,536",
          "<td>grid_y</td><td>65,535</td><td>65,535</td><td>65,536</td>", "<rect class=\"fail\"",
          "<line class=\"mark\"", "<circle", "5 of 5"}) {
        EXPECT_TRUE(has(body, part));
    }
    EXPECT_TRUE(has(rendered("run/report.html#filter=skip+vector"), "1 of 5"));

    json run = report();
    run["cases"][2]["reason"] = kHostile;
    folder.write("run/report.json", run.dump());
    multiply(20000);
    folder.write("large.html", culimit({"report", "run", "--format", "html"}).out);
    const std::string large = rendered("large.html");
    EXPECT_TRUE(has(large, "20,005 of 20,005"));
    EXPECT_TRUE(has(large, "&lt;/script&gt;&lt;img src=x"));
    EXPECT_FALSE(has(large, "<img"));
    EXPECT_LT(large.size(), 300000) << "only a part of the cases should be in the document at once";
}

TEST_F(Formats, AKilledRunIsReadFromItsJournal) {
    const std::string journal = folder.read("run/journal.jsonl");
    folder.write("run/journal.jsonl", journal.substr(0, journal.rfind("{\"result\"") + 20));
    std::filesystem::remove(folder.path() / "run/report.json");
    const std::string text = culimit({"report", "run"}).out;
    EXPECT_TRUE(has(text, "3 passed, 1 failed, 1 error"));
    EXPECT_TRUE(has(text, "The run is incomplete"));
}

TEST_F(Formats, ADamagedOrNewerReportExits2WithTheCause) {
    const std::string whole = folder.read("run/report.json");
    std::filesystem::remove(folder.path() / "run/journal.jsonl");
    json unjudged = json::parse(whole);
    unjudged["cases"][1].erase("verdict");
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {whole.substr(0, 500), "parse error at line"},
             {R"({"format": 2})", "format 2 needs a newer culimit"},
             {R"({"format": 1e300})", "expected a whole number"},
             {R"({"format": -1})", "expected a whole number"},
             {"[\n\"\xf0", "parse error at line 2, column 2"},
             {whole + std::string(1, '\0') + "x", "parse error at line"},
             {std::string(1'000'000, '['), "parse error at line 1"},
             {"[]", "not a culimit report"},
             {unjudged.dump(), "cases[1] has no 'verdict'"}}) {
        folder.write("run/report.json", text);
        for (const Words& command : {Words{"report", "run"}, Words{"compare", "run", "run"},
                                     Words{"bundle", "run"}, Words{"bisect", "run", "x"}}) {
            const Finished read = culimit(command);
            EXPECT_EQ(read.code, 2);
            EXPECT_TRUE(has(read.err, "run/report.json: cannot use the report"));
            EXPECT_TRUE(has(read.err, cause));
        }
    }
}
