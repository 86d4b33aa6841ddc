#include "program.h"

#include <pty.h>

namespace {

const std::string kFiftyCases = R"({"probe": "grid", "sweep": {"grid_x": {"from": 1, "to": 50}}})";

class Terminal : public ProgramTest {
protected:
    std::string on_a_terminal(const std::string& cases) {
        int near = -1;
        int far = -1;
        EXPECT_EQ(openpty(&near, &far, nullptr, nullptr, nullptr), 0);
        environment["TERM"] = "xterm";
        const pid_t process = start(command_for(cases), far);
        close(far);
        std::string shown;
        for (char letter = 0; read(near, &letter, 1) == 1;) {
            shown += letter;
        }
        close(near);
        finish(process);
        return shown;
    }
};

} // namespace

TEST_F(Terminal, PipedOutputIsPlainWithOneLineForAScenario) {
    const std::string out = run_cases(kFiftyCases).out;
    EXPECT_EQ(out.find_first_of("\x1b\r"), std::string::npos);
    EXPECT_TRUE(has(out, "PASS  s  50 passed"));
    EXPECT_FALSE(has(out, "grid_x="));
}

TEST_F(Terminal, ATerminalGetsColourAndProgress) {
    environment["NO_COLOR"] = "";
    const std::string shown = on_a_terminal(kFiftyCases);
    EXPECT_TRUE(has(shown, "\x1b[32mPASS"));
    EXPECT_TRUE(has(shown, "] 0/50, about 1 s left"));
}

TEST_F(Terminal, NoColorIsRespected) {
    environment["NO_COLOR"] = "1";
    const std::string shown = on_a_terminal(kFiftyCases);
    EXPECT_TRUE(has(shown, "PASS  s"));
    EXPECT_FALSE(has(shown, "\x1b[0m"));
}

TEST_F(Terminal, ALongRowOfFailuresIsCut) {
    const std::string out =
        run_cases(
            R"({"probe": "grid", "expect": "refused", "sweep": {"grid_x": {"from": 1, "to": 50}}})")
            .out;
    EXPECT_TRUE(has(out, "and 40 more of s/grid"));
}

TEST_F(Terminal, AScenariosTextStaysText) {
    folder.write("s.json", R"({"name": "a\u001b[2J\u009bb", "cases": [{"probe": "grid"}]})");
    const std::string out = culimit({"run", "s.json", "--device", "host", "--out", "run"}).out;
    EXPECT_TRUE(has(out, R"(a\x1b[2J\x9bb)"));
    EXPECT_EQ(report()["cases"][0]["scenario"], "a\x1b[2J\u009b"
                                                "b");
}

TEST_F(Terminal, AClosedPipeDoesNotCostTheReport) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    close(ends[0]);
    EXPECT_EQ(finish(start(command_for(kFiftyCases), ends[1])).code, 0);
    close(ends[1]);
    EXPECT_EQ(report()["summary"]["pass"], 50);
}
