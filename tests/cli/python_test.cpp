// Functions in Python, on NumPy and the host device.
#include "user_call.h"

namespace {

class Python : public UserCallTest {
protected:
    void SetUp() override {
        use_file("ops.py");
        device_flags.insert(device_flags.end(), {"--python", test_python()});
    }

    // A function of x that returns y.
    static std::string returning(const std::string& function, const std::string& changes = "{}") {
        json one = json::parse(rows_case(
            function, R"({"params": {"library": null, "python": "ops.py", "arrays": "numpy"}})",
            R"({"returned": true})"));
        json& arguments = one["params"]["args"];
        arguments.erase(arguments.begin() + 2, arguments.end());
        one.merge_patch(json::parse(changes));
        if (one["params"].contains("reference")) {
            arguments[0]["check"] = false;
            arguments[1]["check"] = "reference";
        }
        return one.dump();
    }
};

} // namespace

TEST_F(Python, OneInterpreterServesASweepAndLeavesOtherCasesAlone) {
    const json cases = run_all(
        {rows_case("into", R"({"vars": {"rows": null}, "sweep": {"rows": [300, 5000, 70000]},
                                                     "params": {"library": null, "python": "ops.py"}})"),
         returning("with_gaps"), R"({"probe": "grid"})"});
    EXPECT_EQ(verdicts(), "pass:ok pass:ok pass:ok pass:ok pass:ok") << last.out;
    EXPECT_EQ(folder.read("imports.txt"), "imported\n");
    EXPECT_EQ(cases[2]["checked"], 210000);
    EXPECT_TRUE(cases[2]["details"].contains("numpy"));
    EXPECT_EQ(shell("grep -c 'worker [0-9]* started' run/run.log").out, "5\n");
}

TEST_F(Python, WhatNumPyAllocatesIsPoisonedAndGuarded) {
    const json cases =
        run_all({returning("forgets_a_row"), returning("writes_far"), returning("centred")});
    EXPECT_EQ(verdicts(), "fail:wrong_result fail:out_of_bounds pass:ok") << last.out;
    EXPECT_EQ(cases[0]["unwritten"], 3);
    EXPECT_EQ(cases[0]["first_bad"], 209997);
    EXPECT_TRUE(has(cases[1]["reason"], "far outside what the framework allocated"));
}

TEST_F(Python, EachWayOfEndingBadlyIsToldApart) {
    const json cases =
        run_all({returning("raises"), returning("lacks_memory"), returning("crashes"),
                 returning("as_doubles"), returning("np.linalg.nothing"), returning("np.abs")});
    EXPECT_EQ(verdicts(),
              "fail:refused skip:not_run fail:crash error:not_run error:not_run pass:ok");
    EXPECT_EQ(cases[0]["error"], "ValueError");
    EXPECT_TRUE(
        has(last.out, "in raises\n        raise ValueError(f\"cannot take {len(x)} rows\")"));
    EXPECT_FALSE(has(last.out, "culimit_worker"));
    EXPECT_EQ(cases[1]["skip"], "memory");
    EXPECT_TRUE(has(cases[3]["reason"], "it returned f64 of shape {70000, 3} for 'y'"));
}

TEST_F(Python, OutputsThatShareMemoryDoNotAgreeForThat) {
    const json cases = run_all(
        {returning("in_place", R"({"params": {"reference": "triples_in_place"}})"),
         returning("shared", R"({"vars": {"rows": 1000}, "params": {"reference": "also_shared"}})"),
         returning("with_gaps", R"({"params": {"reference": "centred"}})")});
    EXPECT_EQ(verdicts(), "fail:wrong_result error:not_run pass:ok");
    EXPECT_TRUE(has(cases[1]["reason"], "returned in the same memory"));
}

TEST_F(Python, MistakesAreFoundWithoutRunningTheFile) {
    folder.write("bad.py", "\xef\xbb\xbfx = 1\r\ndef f(:\r\n");
    EXPECT_TRUE(has(mistake_in(returning("centered")), "did you mean 'centred'?"));
    EXPECT_TRUE(has(mistake_in(returning("into")),
                    "into(x, y, rows, cols) takes 4 arguments, and 'args' has 1"));
    EXPECT_TRUE(has(mistake_in(returning("f", R"({"params": {"python": "bad.py"}})")),
                    "bad.py:2: invalid syntax"));
    EXPECT_FALSE(folder.holds("imports.txt"));
    device_flags.back() = "no-such-python";
    const Finished run = run_cases(returning("centred"));
    EXPECT_EQ(run.code, 3);
    EXPECT_TRUE(has(run.err, "cannot run no-such-python"));
}

TEST_F(Python, AFailedImportIsAnErrorWithItsTraceback) {
    folder.write("ops.py", "import no_such_package\ndef f(x): pass\n");
    const json cases = run_all({returning("f")});
    EXPECT_EQ(cases[0]["verdict"], "error");
    EXPECT_TRUE(has(last.out, "No module named 'no_such_package'"));
}

TEST_F(Python, BisectRunsTheStoredFileAndCommandsThatReadRunNothing) {
    std::filesystem::create_directory(folder.path() / "sub dir");
    folder.write("sub dir/main.py", "from ops import wraps\n");
    shell("mv ops.py 'sub dir'");
    run_all({returning("wraps", R"({"params": {"python": "sub dir/main.py"}})")});
    shell("rm 'sub dir/main.py'");
    const Finished bisect = culimit({"bisect", "run", "s/wraps", "--out", "pair", "--repeat", "1"});
    EXPECT_TRUE(has(bisect.out, "rows = 65,537 always fails")) << bisect.err;
    shell("rm imports.txt");
    for (const Words& command :
         {Words{"report", "run"}, Words{"compare", "run", "pair", "--allow-missing"},
          Words{"fleet", "run"}, Words{"bundle", "run", "--out", "b.zip"}}) {
        EXPECT_EQ(culimit(command).err, "") << command[0];
    }
    EXPECT_FALSE(folder.holds("imports.txt"));
    EXPECT_EQ(shell("unzip -p b.zip '*/source/main.py'").out, "from ops import wraps\n");
}

TEST_F(Python, AStandaloneScriptEndsAsItsCaseDid) {
    run_all({returning("wraps"), returning("raises"),
             returning("with_gaps", R"({"params": {"reference": "centred"}})"),
             rows_case("into", R"({"params": {"library": null, "python": "ops.py"}})",
                       R"({"check": "written"})")});
    const Finished bundled =
        culimit({"bundle", "run", "--out", "b.zip", "--verify", "--case", "s/wraps", "--case",
                 "s/raises", "--case", "s/with_gaps", "--case", "s/into"});
    const std::string issues = shell("unzip -p b.zip '*/ISSUE.md'").out;
    EXPECT_EQ(bundled.code, 0) << issues;
    EXPECT_TRUE(has(issues, "y[196609]: expected"));
    EXPECT_EQ(shell("unzip -l b.zip | grep -c repro.py").out, "4\n");
}

TEST_F(Python, WhatInitWritesRunsAndFindsTheWrap) {
    const Finished written = culimit({"init", "ops.py", "--function", "wraps", "--function", "into",
                                      "--shape", "rows,5", "--out", "ops.json"});
    ASSERT_EQ(written.code, 0) << written.err;
    EXPECT_FALSE(folder.holds("imports.txt"));
    Words command{"run", "ops.json", "--filter", "*=2^16*", "--out", "run"};
    command.insert(command.end(), device_flags.begin(), device_flags.end());
    culimit(command);
    EXPECT_EQ(verdicts(), "pass:ok pass:ok pass:ok pass:ok pass:ok fail:wrong_result");
}

TEST_F(Python, AReferenceThatGoesLastAnswersForItsOwnMistakes) {
    folder.write("ops.py", "def right(x, y):\n    y[:] = x\n    return x + 1\n"
                           "def lazy(x, y):\n    return x + 1\n");
    const auto against = [](const std::string& function, const std::string& reference) {
        return R"({"probe": "call", "params": {"python": "ops.py", "arrays": "numpy", "function": ")" +
               function + R"(", "reference": ")" + reference + R"(", "args": [
            {"buffer": "f32", "count": 9, "data": "random"}, {"buffer": "f32", "count": 9, "check": "reference"},
            {"buffer": "f32", "count": 9, "check": "reference", "returned": true}]}})";
    };
    const json cases = run_all({against("right", "lazy"), against("lazy", "right")});
    EXPECT_EQ(verdicts(), "error:not_run fail:wrong_result");
    EXPECT_TRUE(has(cases[0]["reason"], "the reference failed"));
}

TEST_F(Python, AFileOfAPackageImportsAsItDoesForItsUserAndIsBundledWithItsModules) {
    folder.write("pkg/__init__.py", "from .sub.main import f\n");
    folder.write("pkg/factors.py", "SMALL = 2\n");
    folder.write("pkg/unused.py", "PROPRIETARY = 1\n");
    folder.write("pkg/sub/__init__.py", "");
    folder.write("pkg/sub/fractions.py", "raise SystemExit('this hides the standard module')\n");
    folder.write("pkg/sub/late.py", "LARGE = 3\n");
    folder.write("pkg/sub/main.py", "import fractions\nfrom ..factors import SMALL\ndef f(x):\n"
                                    "    from pkg.sub import late\n"
                                    "    return x * (SMALL if len(x) < 1000 else late.LARGE)\n");
    run_all({returning("f", R"({"params": {"python": "pkg/sub/main.py"}})")});
    EXPECT_EQ(verdicts(), "fail:wrong_result") << last.out;
    shell("rm -r pkg");
    const Finished bundled = culimit({"bundle", "run", "--out", "b.zip", "--verify"});
    const std::string all = shell("unzip -p b.zip").out;
    EXPECT_TRUE(has(bundled.out, "the bug reproduces")) << shell("unzip -p b.zip '*/ISSUE.md'").out;
    EXPECT_FALSE(has(all, "PROPRIETARY"));
    EXPECT_FALSE(has(all, "are missing"));
    shell("unzip -q b.zip -d b");
    culimit({"run", "b/01-s-f/scenario.json", "--device", "host", "--python", test_python(),
             "--out", "again"});
    EXPECT_EQ(verdicts("again"), "fail:wrong_result");
    shell("rm -r run/code");
    EXPECT_TRUE(has(culimit({"bundle", "run", "--out", "c.zip"}).out,
                    "pkg/factors.py, pkg/sub/__init__.py, pkg/sub/late.py."));
}

TEST_F(Python, ARunDoesNotResumeWithAnotherModule) {
    folder.write("main.py", "from ops import centred\n");
    run_all({returning(
        "centred",
        R"({"params": {"python": "main.py"}, "vars": {"rows": null}, "sweep": {"rows": [5, 6]}})")});
    shell("rm run/report.json && sed -i '4,$d' run/journal.jsonl && cp -r run copy");
    EXPECT_EQ(culimit({"run", "--resume", "--out", "copy"}).code, 0);
    shell("sed -i 's/x - x/x + x/' ops.py");
    const Finished resumed = culimit({"run", "--resume", "--out", "run"});
    EXPECT_EQ(resumed.code, 2);
    EXPECT_TRUE(has(resumed.err, "ops.py has changed"));
}

TEST_F(Python, AnImpossibleRequestForMemoryIsAFailure) {
    folder.write("ops.py", "import numpy as np\ndef f(x):\n    return np.empty(2**62, np.uint8)\n");
    const json cases = run_all({returning("f")});
    EXPECT_EQ(verdicts(), "fail:refused");
    EXPECT_TRUE(has(cases[0]["reason"], "it asked for 4 EiB"));
}
