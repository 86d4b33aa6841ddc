// The manual's links lead somewhere, and its examples run and print what it shows.
#include "manual_links.h"
#include "program.h"

#include "support/text.h"

namespace {

// The first block of a page, after that heading, that is marked with that language.
std::string block_of(const std::string& page, const std::string& language,
                     const std::string& heading = "") {
    const std::string text = culimit::read_file(page, culimit::kMiB);
    const std::size_t start = text.find('\n', text.find("```" + language, text.find(heading))) + 1;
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
    folder.write("known.json", block_of("docs/known.md", "json"));
    const Finished run = culimit({"run", "s.json", "--device", "host", "--max-memory", "64MiB",
                                  "--known", "known.json", "--out", "run"});
    EXPECT_EQ(run.code, 0) << run.out << run.err;
    EXPECT_EQ(report()["summary"]["pass"], 6);
}

TEST_F(Manual, TheExampleOfListsRuns) {
    folder.write("s.json", block_of("docs/scenarios.md", "json", "## Lists"));
    folder.write("our-lists.json", R"({"lists": {}})");
    const Finished run = culimit({"run", "s.json", "--device", "host", "--out", "run"});
    EXPECT_EQ(run.code, 0) << run.out << run.err;
    EXPECT_EQ(report()["summary"]["pass"], 42);
}

TEST_F(Manual, ThePageOfRulesEndsWithTheRulesThemselves) {
    const std::string page = culimit::read_file("docs/rules.md", culimit::kMiB);
    EXPECT_EQ(page.substr(page.find("## Results")), culimit({"list", "--health"}).out);
}

TEST_F(Manual, EveryCommandThatItShowsHasItsFlags) {
    const Finished each =
        shell("PATH=" + culimit::shell_quoted(build_folder().string()) + ":$PATH; cd " +
              culimit::shell_quoted(std::filesystem::current_path().string()) + R"sh(
        grep -ohE '(^|[$`] ?)culimit [a-z]+[^`#|&]*' README.md CHANGELOG.md docs/*.md | grep -e ' --' |
        sed 's/.*culimit \([a-z]*\) /\1 /; s/ -- .*//' | sort -u | while read -r command rest; do
            help=$(culimit "$command" --help)
            for flag in $(echo " $rest" | grep -o ' --[a-z-]*'); do
                echo "$help" | grep -q -e "^  $flag[ ,{]" -e ",$flag " || echo "$command has no $flag"
                echo checked >&2
            done
        done)sh");
    EXPECT_EQ(each.out, "");
    EXPECT_GT(std::ranges::count(each.err, '\n'), 40);
}

TEST_F(Manual, TheExampleSpecIsRead) {
    folder.write("order.json", block_of("docs/accept.md", "json"));
    use_fake_driver();
    const Finished judged = culimit({"info", "--spec", "order.json"});
    EXPECT_EQ(judged.code, 1) << judged.err;
    EXPECT_TRUE(has(judged.out, "NVIDIA H100 80GB HBM3"));
}

TEST_F(Manual, TheExampleProgramRuns) {
    use_fake_nvrtc();
    folder.write("s.json", block_of("docs/known.md", "json", "## Programs"));
    EXPECT_EQ(culimit({"run", "s.json", device_flags[0], device_flags[1], "--out", "run"}).code, 0);
    EXPECT_EQ(verdicts(), "pass:ok");
}

TEST_F(Manual, TheExampleCallRuns) {
    folder.write("ops.cpp",
                 R"(void softmax_rows(const float* x, float* y, long rows, long cols, void*) {
        for (long at = 0; at < rows * cols; ++at) y[at] = 2 * x[at]; })");
    ASSERT_EQ(shell("c++ -shared -fPIC ops.cpp -o libops.so").code, 0);
    folder.write("s.json", culimit::replaced(block_of("docs/code.md", "json"), "2^32", "2^22"));
    EXPECT_EQ(culimit({"run", "s.json", "--device", "host", "--out", "run"}).code, 0);
    EXPECT_EQ(verdicts(), "pass:ok pass:ok pass:ok");
}

TEST_F(Manual, TheExampleOperatorIsTheRealOne) {
    EXPECT_TRUE(has(culimit::read_file("examples/liger/operators.py", culimit::kMiB),
                    block_of("docs/your-code.md", "python")));
}

TEST_F(Manual, TheExampleBugIsWhatListPrints) {
    EXPECT_EQ(block_of("docs/findings.md", "console"),
              "$ culimit list cublaslt-lost-tail\n" + culimit({"list", "cublaslt-lost-tail"}).out);
}

TEST_F(Manual, TheExampleRoutineIsTheRealOne) {
    EXPECT_TRUE(has(culimit::read_file("src/probes/routines/level3.cpp", culimit::kMiB),
                    block_of("docs/development.md", "cpp")));
}

TEST_F(Manual, TheReadmesExampleNamesItsBugOnALibraryThatHasIt) {
    use_fake_toolkit();
    environment.insert({{"FAKE_LIBRARY_VERSION", "13.1.0"},
                        {"FAKE_BLAS_KERNEL", "splitK"},
                        {"FAKE_BLAS", "drop_tail"}});
    folder.write("mine.json", culimit::replaced(block_of("README.md", "json"), "4096", "8"));
    const Finished run = culimit({"run", "mine.json", device_flags[0], device_flags[1]});
    for (const char* const part :
         {"1 passed, 1 failed", "fail mine/lora/k=7297", "'cublaslt-lost-tail'",
          "It is fixed in CUDA 13.4 Update 1.", "workaround: pad k with zeros"}) {
        EXPECT_TRUE(has(run.out, part));
        EXPECT_TRUE(has(block_of("README.md", "console"), part));
    }
}

TEST_F(LargeManual, TheTutorialPrintsWhatItShows) {
    use_fake_nvrtc();
    environment["FAKE_MEMORY"] = "10000000000";
    folder.write("add_one.cu", block_of("docs/your-code.md", "cpp"));
    folder.write("add_one.json", block_of("docs/your-code.md", "json"));
    const Finished run = culimit({"run", "add_one.json", "--filter", "*=2^32+1", "--timeout", "20m",
                                  device_flags[0], device_flags[1]});
    EXPECT_TRUE(has(run.out, block_of("docs/your-code.md", "text")));
}
