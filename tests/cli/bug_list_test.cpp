// The built-in list of bugs, against `culimit list`, the stored runs, the filings and the manual.
#include "program.h"

#include "support/files.h"
#include "support/text.h"

#include <set>

namespace {

class BugList : public ProgramTest {
protected:
    static std::string text_of(const std::filesystem::path& file) {
        return culimit::read_file(file, 16 * culimit::kMiB);
    }

    // Without the entries that are only other ways to a bug.
    static std::vector<json> bugs() {
        std::vector<json> entries = json::parse(text_of("known/known-faults.json"))["faults"];
        std::erase_if(entries, [](const json& entry) { return entry.contains("same_as"); });
        return entries;
    }

    void expect_whole_filing(const std::filesystem::path& filing) {
        SCOPED_TRACE(filing);
        const std::string issue = text_of(filing / "ISSUE.md");
        EXPECT_TRUE(has(issue, ": the bug reproduces."));
        EXPECT_TRUE(has(issue, "| How often | Always, in "));
        EXPECT_FALSE(has(issue, "None was seen"));
        if (issue.find("## Why the call is legal") != std::string::npos) {
            EXPECT_TRUE(has(issue, "| Requirement | This call |"));
        }
    }
};

} // namespace

TEST_F(BugList, ItMeetsEveryCheckThatAUsersListMust) {
    const Finished checked = culimit({"check", "grid", "--device", "host", "--known",
                                      std::filesystem::absolute("known/known-faults.json")});
    EXPECT_EQ(checked.code, 0) << checked.err;
}

TEST_F(BugList, OneBugIsShownByAnyOfItsNames) {
    const std::string page = culimit({"list", "Cublas-Lost-Tail"}).out;
    for (const char* const part :
         {"cublaslt-lost-tail: ", "Ordinary code", "cublasGemmEx m=16 n=4096 k=7297", "57.36 MiB",
          "CUDA 12.6, 13.0", "CUDA 13.4 Update 1", "pad k with zeros",
          "culimit run known-examples --filter known-examples/cublas-lost-tail-lora\n"}) {
        EXPECT_TRUE(has(page, part));
    }
    for (const auto& [name, part] : {std::pair("cusolver-span", "Wide strides"),
                                     {"cublas-gemm-lost-row", "Large arrays"},
                                     {"ptxas-shift-16-count", "shl.b16"},
                                     {"cublas-nvjet-wide-stride", "--allow-faults"}}) {
        EXPECT_TRUE(has(culimit({"list", name}).out, part));
    }
    const Finished misspelt = culimit({"list", "cusolver-spam"});
    EXPECT_EQ(misspelt.code, 2);
    EXPECT_TRUE(has(misspelt.err, "did you mean 'cusolver-span'"));
}

TEST_F(BugList, EachExampleShowedItsBugOnAGpuAndEachBugHasAWorkaround) {
    std::set<std::string> shown;
    for (const auto& file : culimit::glob_in("results", "*/*/report.json")) {
        const json run = json::parse(text_of(file));
        for (const json& result : run["cases"]) {
            shown.insert(result.value("known", "") + ' ' + result["id"].get<std::string>());
        }
    }
    for (const json& bug : bugs()) {
        const std::string name = bug["name"];
        // Its example faults the GPU.
        EXPECT_TRUE(shown.contains(name + ' ' + bug.value("example", "")) ||
                    name == "torch-nll-loss2d-backward")
            << name;
        EXPECT_TRUE(bug.contains("workaround") && bug.contains("title")) << name;
    }
}

TEST_F(BugList, ItsVersionsAndTheFilingsAgreeWithTheStoredRuns) {
    std::map<std::string, json> versions;
    for (const char* const runs : {"results/versions", "results/miscompiles"}) {
        const json table = json::parse(
            culimit({"compare", "--faults", std::filesystem::absolute(runs), "--json"}).out);
        for (const json& row : table["faults"]) {
            versions[row["fault"]] = row["versions"];
        }
    }
    std::size_t filings = 0;
    for (const json& bug : bugs()) {
        if (bug["component"] == "torch") {
            continue;
        }
        const std::string name = bug["name"];
        ASSERT_TRUE(versions.contains(name)) << name;
        const json presence = versions.extract(name).mapped();
        EXPECT_EQ(std::ranges::count(presence, "present"), std::ssize(bug["seen_in"])) << name;
        EXPECT_EQ(bug.contains("before"), presence.back() != "present") << name;
        if (presence.back() == "present") {
            const std::filesystem::path filing =
                std::filesystem::absolute("results/filings") / name;
            expect_whole_filing(filing);
            EXPECT_EQ(culimit({"check", filing / "scenario.json", "--device", "host"}).code, 0)
                << name;
            ++filings;
        }
    }
    EXPECT_TRUE(versions.empty()) << json(versions);
    EXPECT_EQ(culimit::glob_in("results/filings", "*").size(), filings);
}

TEST_F(BugList, EachFilingForPyTorchIsOfAListedBugAndNeedsNoCulimit) {
    const std::string list = text_of("known/known-faults.json");
    for (const auto& filing : std::filesystem::directory_iterator("results/torch")) {
        EXPECT_TRUE(has(list, '"' + filing.path().filename().string() + '"'));
        expect_whole_filing(filing.path());
        EXPECT_FALSE(has(text_of(filing.path() / "repro.py"), "culimit"));
    }
}

TEST_F(BugList, TheManualAndTheReadmeHaveItsCounts) {
    const std::string page = culimit({"list", "bugs", "--markdown"}).out;
    const std::size_t table = page.find("| Who meets it");
    const std::string counts = page.substr(table, page.find("\n\n", table) - table);
    EXPECT_TRUE(has(text_of("docs/findings.md"), counts));
    const std::size_t first = page.find("## Ordinary code");
    const std::string section = page.substr(first, page.find("## Large arrays") - first);
    const std::size_t ordinary = static_cast<std::size_t>(std::ranges::count(section, '\n')) - 5;
    EXPECT_TRUE(has(text_of("README.md"),
                    culimit::formatted("{} bugs that ordinary code meets", ordinary)));
    EXPECT_TRUE(
        has(text_of("README.md"), culimit::formatted("{} more that", bugs().size() - ordinary)));
}
