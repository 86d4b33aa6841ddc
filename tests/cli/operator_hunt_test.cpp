// Hunts of operators in NumPy on the host device. They are in tests/user_code/operators.py.
#include "program.h"

#include "support/text.h"

namespace {

class OperatorHunt : public ProgramTest {
protected:
    void SetUp() override {
        std::filesystem::copy("tests/user_code/operators.py", folder.path());
        device_flags.insert(device_flags.end(),
                            {"--python", test_python(), "--max-memory", "12MiB"});
    }

    Finished on_host(Words words, const std::string& out = "run") {
        words.insert(words.end(), {"--out", out});
        words.insert(words.end(), device_flags.begin(), device_flags.end());
        return culimit(words);
    }

    Finished hunt(const std::string& filter, Words words = {}, const std::string& out = "run") {
        words.insert(words.begin(), {"hunt", "operators.py", "--filter", filter});
        return on_host(words, out);
    }

    // Such as "wraps_reads output 65536 65537".
    static Words thresholds(const json& saved) {
        Words found;
        for (const json& finding : saved["findings"]) {
            found.push_back(culimit::formatted("{} {} {} {}", finding["call"].get<std::string>(),
                                               finding["result"].get<std::string>(),
                                               finding["nearest_ok"]["params"]["length"].get<int>(),
                                               finding["case"]["params"]["length"].get<int>()));
        }
        return found;
    }
};

} // namespace

TEST_F(OperatorHunt, FindsEachWrapAtItsSizeWithTheCheapestFirst) {
    const Finished run = hunt("wraps_*");
    ASSERT_EQ(run.code, 1) << run.out << run.err;
    const json saved = report();
    EXPECT_EQ(thresholds(saved),
              (Words{"wraps_lookup output 65536 65537", "wraps_writes output 10922 10923",
                     "wraps_reads output 65536 65537", "wraps_sum grad:w 65535 65536",
                     "wraps_gradient grad:x 65536 65537"}));
    EXPECT_EQ(saved["coverage"]["operators"], 5);
    EXPECT_EQ(saved["findings"][0]["target"], "operators");
    EXPECT_GT(saved["findings"][0]["bytes"], 65537 * 8);
    EXPECT_TRUE(
        has(run.out, "wraps_gradient: the gradient of x is wrong from N=65,537 (C=3, f32)"));
    EXPECT_TRUE(saved["environment"]["toolkit"]["components"].contains("numpy"));

    on_host({"run", "run/findings.json", "--filter", "findings/2*"}, "again");
    EXPECT_EQ(verdicts("again"), "fail:wrong_result pass:ok");
    EXPECT_EQ(report("again")["cases"][0]["unwritten"], 1);

    ASSERT_EQ(culimit({"bundle", "run", "--case", "5", "--out", "b.zip"}).code, 0);
    std::filesystem::remove(folder.path() / "operators.py");
    shell("unzip -q b.zip && mv 05-* filed");
    on_host({"run", "filed/scenario.json"}, "filed-run");
    EXPECT_EQ(verdicts("filed-run"), "pass:ok fail:wrong_result");
}

// Its first lost term may be as small as a rounding error.
TEST_F(OperatorHunt, FindsASumThatLosesItsLastTermsWhateverTheData) {
    for (const char* const seed : {"1", "2", "3"}) {
        const Finished run = hunt("loses_terms", {"--seed", seed, "--max-cases", "1"}, seed);
        ASSERT_EQ(run.code, 1) << run.out;
        const int length = report(seed)["findings"][0]["case"]["params"]["length"];
        EXPECT_TRUE(length > 65536 && length <= 65604) << length;
    }
}

TEST_F(OperatorHunt, AccusesNoSoundOperatorAndListsALimitApart) {
    const Finished run = hunt("sound_*");
    ASSERT_EQ(run.code, 0) << run.out << run.err;
    const json saved = report();
    EXPECT_TRUE(saved.value("findings", json::array()).empty());
    for (const char* const name :
         {"sound_center", "sound_window", "sound_scale", "sound_lookup", "sound_in_place"}) {
        const json& own = saved["coverage"]["by_operator"][name];
        EXPECT_GT(own["most_elements"], 65536) << name;
        EXPECT_FALSE(own.contains("unchecked")) << name;
    }
    EXPECT_TRUE(has(saved["coverage"]["by_operator"]["sound_drift"]["doubt"], "grows by degrees"));
    EXPECT_TRUE(has(saved["coverage"]["by_operator"]["sound_kink"]["doubt"], "none does in f32"));
    EXPECT_EQ(saved["coverage"]["refusals"][0]["call"], "sound_refusal");
    EXPECT_TRUE(has(run.out, "Limits\n  sound_refusal"));
    EXPECT_TRUE(has(run.out, "no case passed 2^31 elements"));
}

TEST_F(OperatorHunt, AFailedLaunchIsAFindingAndASmallOverrunIsNoSizeBug) {
    const Finished run = hunt("breaks_*");
    EXPECT_EQ(run.code, 1);
    EXPECT_TRUE(has(run.out, "breaks_launch: a launch fails from N=65,536"));
    EXPECT_TRUE(has(run.out, "breaks_in_each_type: its output is wrong from N=20,001"));
    EXPECT_TRUE(has(run.out, "breaks_bounds: it writes outside its memory at small sizes too"));
}

TEST_F(OperatorHunt, WhatCannotBeCheckedIsNamedAndNeverPasses) {
    const Finished run = hunt("odd_ra*");
    EXPECT_EQ(run.code, 3) << run.out;
    EXPECT_TRUE(has(run.out, "    return x.no_such_method()"));
    EXPECT_TRUE(has(run.out, "odd_random: no case could be checked"));
    EXPECT_TRUE(has(run.out, "odd_rarely_random: a failure is not accused, since a few elements"));
    EXPECT_EQ(report()["summary"]["error"], 1);
    EXPECT_EQ(report()["summary"]["fail"], 0);
}

TEST_F(OperatorHunt, ATimeOutEndsOnlyItsOperator) {
    const Finished run = hunt("odd_hangs", {"--filter", "wraps_reads", "--timeout", "3s"});
    const json saved = report();
    ASSERT_EQ(saved["findings"].size(), 2) << run.out;
    EXPECT_TRUE(has(saved["coverage"]["by_operator"]["odd_hangs"]["ended"], "does not return"));
    EXPECT_EQ(saved["coverage"]["by_operator"]["odd_hangs"]["cases"], 1);
    EXPECT_GT(saved["coverage"]["by_operator"]["wraps_reads"]["cases"], 1);
}

TEST_F(OperatorHunt, AKnownBugGoesByTheFrameworksVersionAndAResumedHuntKeepsIt) {
    const auto list = [&](const std::string& range) {
        folder.write("known.json",
                     R"({"faults": [{"name": "ours", "note": "It wraps.", "probe": "operator",
            "outcome": "wrong_result", "when": "function == 'wraps_reads'", "component": "numpy",
            "seen": "seen.result == 'output' and seen.reached > 2^16", )" +
                         range + "}]}");
    };
    list(R"("from": "1.0")");
    const Words both{"--filter", "wraps_sum", "--known", "known.json"};
    Words first = both;
    first.insert(first.end(), {"--max-cases", "1"});
    EXPECT_EQ(hunt("wraps_reads", first).code, 0);
    EXPECT_EQ(report()["findings"][0]["known"], "ours");
    EXPECT_EQ(culimit({"hunt", "--resume", "run", "--max-cases", "100"}).code, 1);
    EXPECT_EQ(thresholds(report()),
              (Words{"wraps_reads output 65536 65537", "wraps_sum grad:w 65535 65536"}));

    list(R"("before": "1.0")");
    const Finished later = hunt("wraps_reads", {"--known", "known.json"}, "later");
    EXPECT_EQ(later.code, 1);
    EXPECT_TRUE(has(later.out, "was thought fixed in numpy 1.0"));
}

TEST_F(OperatorHunt, MistakesAndAMissingFrameworkAreNamed) {
    const auto complaint = [&](const Words& words, int code) {
        std::filesystem::remove_all(folder.path() / "run");
        const Finished run = on_host(words);
        EXPECT_EQ(run.code, code) << run.out << run.err;
        return run.err;
    };
    // It hides an installed PyTorch.
    folder.write("hidden/torch.py", "raise ModuleNotFoundError(\"No module named 'torch'\")\n");
    environment["PYTHONPATH"] = folder.path() / "hidden";
    EXPECT_TRUE(has(complaint({"hunt", "torch"}, 3), "the target torch needs PyTorch"));
    EXPECT_TRUE(has(complaint({"hunt", "absent.py"}, 2), "there is no file 'absent.py'"));
    EXPECT_TRUE(has(complaint({"hunt", "operators.py", "--filter", "wraps_read"}, 2),
                    "did you mean 'wraps_reads'"));
    folder.write("none.py", "def f(x): return x\n");
    EXPECT_TRUE(has(complaint({"hunt", "none.py"}, 2), "it declares no operator"));
    folder.write("typo.py", "import culimit\n\n"
                            "@culimit.operator(x=culimit.tensor('N C'), sizes={'K': [2]})\n"
                            "def f(x): return x\n");
    const std::string typo = complaint({"hunt", "typo.py"}, 3);
    EXPECT_TRUE(has(typo, "typo.py\", line 3"));
    EXPECT_TRUE(has(typo, "unknown axis 'K'; it is one of N, C"));
    EXPECT_TRUE(has(run_cases(R"({"probe": "operator", "params": {"function": "f", "axis": "N",
                                  "length": 99, "sizes": "C=four"}})")
                        .err,
                    "and not 'C=four'"));
}

TEST_F(OperatorHunt, WhatInitWritesFindsAWrap) {
    folder.write("ops.py", "import numpy\n"
                           "def shift(x, out, rows, eps):\n"
                           "    out[:] = x[numpy.arange(rows).astype('u2')] + eps\n"
                           "def version(): return 1\n");
    const Finished written = culimit({"init", "ops.py", "--shape", "rows,5"});
    EXPECT_TRUE(has(written.out, "Then: culimit hunt ops_operators.py")) << written.err;
    EXPECT_TRUE(has(written.out, "Left out version"));
    const Finished run = on_host({"hunt", "ops_operators.py"});
    EXPECT_EQ(thresholds(report()), Words{"shift changed:out 65536 65537"}) << run.out << run.err;
}

TEST_F(OperatorHunt, OneLineGivesPytestAResultForEachOperator) {
    folder.write("tests/few.py",
                 "import culimit, numpy\n"
                 "line = culimit.operator(x=culimit.tensor('N'), arrays='numpy')\n"
                 "@line\ndef right(x): return -x\n"
                 "@line\ndef wrong(x): return x[numpy.arange(len(x)).astype('u2')]\n"
                 "@culimit.operator(x=culimit.tensor('N C'), arrays='numpy')\n"
                 "def drifts(x): return x + numpy.float32(max(len(x) - 1000, 0) * 1e-5)\n"
                 "@line\ndef broken(x): return x.nothing\n");
    folder.write(
        "tests/test_few.py",
        "import culimit\ntest_large = culimit.operator_tests('few.py', '--device', 'host', "
        "'--max-memory', '12MiB')\n");
    const Finished run = shell(
        culimit::formatted("PATH={}:$PATH PYTHONDONTWRITEBYTECODE=1 PYTHONPATH={} {} -m pytest -v "
                           "--basetemp=temp tests",
                           culimit::shell_quoted(build_folder().string()),
                           culimit::shell_quoted(std::filesystem::absolute("python").string()),
                           culimit::shell_quoted(test_python())));
    EXPECT_TRUE(has(run.out, "test_large[right] PASSED"));
    EXPECT_TRUE(has(run.out, "test_large[wrong] FAILED"));
    EXPECT_TRUE(has(run.out, "its output is wrong from N=65,537"));
    EXPECT_TRUE(has(run.out, "test_large[drifts] SKIPPED"));
    EXPECT_TRUE(has(run.out, "test_large[broken] FAILED"));
    EXPECT_TRUE(has(run.out, "return x.nothing"));
}
