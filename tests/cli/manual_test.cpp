// The manual's links lead somewhere, and its examples run and print what it shows.
#include "manual_links.h"
#include "program.h"

#include "support/text.h"

namespace {

// The first block of a page that is marked with that language.
std::string block_of(const std::string& page, const std::string& language) {
    const std::string text = culimit::read_file(page, culimit::kMiB);
    const std::size_t start = text.find('\n', text.find("```" + language)) + 1;
    return text.substr(start, text.find("```", start) - start);
}

using Manual = ProgramTest;
using LargeManual = ProgramTest;

} // namespace

TEST_F(Manual, EveryLinkHasItsFileAndHeading) {
    EXPECT_EQ(broken_links("."), Words{});
}

TEST_F(Manual, EveryCommandsHelpHasExamplesThatItTakes) {
    folder.write("examples", culimit({"--help"}).out);
    const Finished each =
        shell("PATH=" + culimit::shell_quoted(build_folder().string()) + R"sh(:$PATH
        for command in $(sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\) .*/\1/p' examples); do
            grep -q "^  culimit $command" examples || echo "no example of $command"
            help=$(culimit $command --help)
            echo "$help" | grep -q "^  culimit $command" || echo "no example in $command"
            for flag in $(echo "$help" | grep '^  culimit' | grep -o ' --[a-z-]*'); do
                echo "$help" | grep -q -e "^  $flag" -e ",$flag" || echo "$command has no $flag"
            done
            echo checked >&2
        done)sh");
    EXPECT_EQ(each.out, "");
    EXPECT_TRUE(has(each.err, "checked"));
}

TEST_F(Manual, TheExampleScenarioRunsWithTheExampleListOfKnownFaults) {
    folder.write("s.json", block_of("docs/scenarios.md", "json"));
    folder.write("known.json", block_of("docs/libraries.md", "json"));
    const Finished run = culimit({"run", "s.json", "--device", "host", "--max-memory", "64MiB",
                                  "--known", "known.json", "--out", "run"});
    EXPECT_EQ(run.code, 0) << run.out << run.err;
    EXPECT_EQ(report()["summary"]["pass"], 6);
}

TEST_F(Manual, TheExampleOfListsRuns) {
    const std::string page = culimit::read_file("docs/scenarios.md", culimit::kMiB);
    folder.write("lists.md", page.substr(page.find("## Lists")));
    folder.write("s.json", block_of(folder.path() / "lists.md", "json"));
    folder.write("our-lists.json", R"({"lists": {}})");
    const Finished run = culimit({"run", "s.json", "--device", "host", "--out", "run"});
    EXPECT_EQ(run.code, 0) << run.out << run.err;
    EXPECT_EQ(report()["summary"]["pass"], 42);
}

TEST_F(Manual, ThePageOnHealthEndsWithTheRulesThemselves) {
    const std::string page = culimit::read_file("docs/health.md", culimit::kMiB);
    EXPECT_EQ(page.substr(page.find("## Results")), culimit({"list", "--health"}).out);
}

TEST_F(Manual, TheExampleRoutineIsTheRealOne) {
    EXPECT_TRUE(has(culimit::read_file("src/probes/routines/level3.cpp", culimit::kMiB),
                    block_of("docs/development.md", "cpp")));
}

TEST_F(Manual, TheReadmesExampleIsAValidScenarioOfTheCaseThatItShows) {
    folder.write("mine.json", block_of("README.md", "json"));
    EXPECT_TRUE(has(culimit({"check", "mine.json", "--cases"}).out, "mine/int8/k=129"));
    EXPECT_TRUE(has(block_of("README.md", "console"), "fail mine/int8/k=129"));
}

TEST_F(LargeManual, TheTutorialPrintsWhatItShows) {
    use_fake_nvrtc();
    environment["FAKE_MEMORY"] = "10000000000";
    folder.write("add_one.cu", block_of("docs/your-kernel.md", "cpp"));
    folder.write("add_one.json", block_of("docs/your-kernel.md", "json"));
    const Finished run = culimit({"run", "add_one.json", "--filter", "*=2^32+1", "--timeout", "20m",
                                  device_flags[0], device_flags[1]});
    EXPECT_TRUE(has(run.out, block_of("docs/your-kernel.md", "text")));
}
