// A process or a GPU that cannot reserve the wide address ranges of the guards.
#include "program.h"

#include "support/text.h"

namespace {

using AddressSpace = ProgramTest;

const std::string kGuardedCases =
    R"({"name": "right", "probe": "vector_add", "params": {"elements": 1000}},
    {"name": "wrong", "probe": "vector_add", "params": {"elements": 1000}, "inject": {"corrupt": 7}},
    {"name": "net", "probe": "vector_add", "guard": "net", "sweep": {"elements": [1, 2, 3]}})";

} // namespace

TEST_F(AddressSpace, UnderUlimitTheGuardsAreNarrowAndTheReportSaysSo) {
    const Finished run = shell("ulimit -v 6000000 && " + culimit_path() + " " +
                               culimit::shell_command(command_for(kGuardedCases)));
    EXPECT_EQ(verdicts(), "pass:ok fail:wrong_result skip:not_run skip:not_run skip:not_run");
    const json cases = report()["cases"];
    EXPECT_EQ(cases[0]["narrow_guard_bytes"], 2 << 20);
    EXPECT_EQ(cases[2]["skip"], "address_space");
    EXPECT_TRUE(has(cases[2]["reason"], "ulimit -v limits this process to 5.722 GiB"));
    EXPECT_TRUE(has(run.out, "\nMost cases were skipped: 1 passed, 1 failed, 3 skipped"));
    const std::string page = culimit({"report", "run"}).out;
    EXPECT_TRUE(page.starts_with("# culimit: Most cases were skipped")) << page;
    EXPECT_TRUE(has(page, "Narrow guards: 1 case"));
}

TEST_F(AddressSpace, OnAGpuOnlyTheCasesThatNeedThemGetNarrowGuards) {
    use_fake_driver();
    environment["FAKE_WIDEST_RANGE"] = "30000000000";
    run_cases(
        R"({"probe": "vector_add", "params": {"elements": 9}, "sweep": {"type": ["f32", "u8"]}})");
    EXPECT_EQ(verdicts(), "pass:ok pass:ok");
    EXPECT_TRUE(report()["cases"][0].contains("narrow_guard_bytes"));
    EXPECT_FALSE(report()["cases"][1].contains("narrow_guard_bytes"));

    environment["FAKE_WIDEST_RANGE"] = "1";
    const Finished none = culimit({"run", "s.json", "--toolkit", "embedded"});
    EXPECT_EQ(none.code, 3);
    EXPECT_TRUE(has(none.out + none.err, "cuMemAddressReserve returned"));
}
