#include "program.h"

namespace {

using Copies = ProgramTest;

const std::string kRows =
    R"("bytes": 1002, "rows": 5, "from_pitch": 1003, "to_pitch": 1030, "from_offset": 3, "to_offset": 6)";

} // namespace

TEST_F(Copies, TheShippedOnesPassThroughTheDriversCalls) {
    use_fake_driver();
    const Finished run = culimit({"run", "copy", "--toolkit", "embedded", "--out", "run"});
    EXPECT_EQ(run.code, 0) << run.out;
    EXPECT_EQ(report()["summary"]["skip"], 0);
}

TEST_F(Copies, AnInjectedFaultIsPlacedInItsRowOrInAGap) {
    run_cases(R"({"probe": "copy", "params": {)" + kRows + R"(}, "inject": {"corrupt": "at"},
                  "sweep": {"to": ["device", "pageable"], "at": [2073, 1010]}})");
    EXPECT_EQ(verdicts(),
              "fail:wrong_result fail:out_of_bounds fail:wrong_result fail:out_of_bounds");
    const json cases = report()["cases"];
    EXPECT_EQ(cases[2]["first_bad"], 2073);
    EXPECT_EQ(cases[2]["samples"][0]["place"], "byte 7 of row 2");
    EXPECT_EQ(cases[2]["checked"], 6 + 4 * 1030 + 1002);
}

TEST_F(Copies, RowsThatAreCutShortOrRunOnAreFound) {
    use_fake_driver();
    environment["FAKE_BAD_WIDTH"] = "1002";
    const std::string cases = R"({"probe": "copy", "params": {)" + kRows +
                              R"(}, "sweep": {"from": ["pageable", "memset16"]}})";
    environment["FAKE_WIDTH_ERROR"] = "-2";
    run_cases(cases);
    EXPECT_EQ(verdicts(), "fail:wrong_result fail:wrong_result");
    EXPECT_EQ(report()["cases"][1]["first_bad"], 1006);
    EXPECT_EQ(report()["cases"][1]["unwritten"], 10);
    std::filesystem::remove_all(folder.path() / "run");
    environment["FAKE_WIDTH_ERROR"] = "2";
    run_cases(cases);
    EXPECT_EQ(verdicts(), "fail:out_of_bounds fail:out_of_bounds");
}

TEST_F(Copies, MistakesAreNamed) {
    for (const auto& [params, message] :
         {std::pair(R"("to_pitch": 7)", "'to_pitch' is 7, less than the 8 bytes of a row"),
          std::pair(R"("from": "memset32", "to_offset": 2)",
                    "must be a multiple of 4 for memset32"),
          std::pair(R"("from": "memset8", "to": "pageable")", "cannot write pageable memory")}) {
        const Finished run =
            run_cases(R"({"probe": "copy", "params": {"bytes": 8, )" + std::string(params) + "}}");
        EXPECT_EQ(run.code, 2);
        EXPECT_TRUE(has(run.err, message));
    }
}
