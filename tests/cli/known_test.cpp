#include "program.h"

namespace {

const std::string kWraps =
    R"({"probe": "index_width", "params": {"index": "mul24", "unit": "bytes", "type": "f64"},
                               "sweep": {"elements": ["2^20", "2^20 + 1", "2^20 + 2"]}})";

class Known : public ProgramTest {
protected:
    Finished run_knowing(const std::string& entry, const std::string& cases, Words flags = {}) {
        folder.write("known.json",
                     R"({"faults": [{"name": "mine", "note": "It wraps.", )" + entry + "}]}");
        flags.insert(flags.end(), {"--known", "known.json"});
        std::filesystem::remove_all(folder.path() / "run");
        return run_cases(cases, flags);
    }

    Finished run_shipped(const char* filter, const char* effect, const char* version) {
        use_fake_toolkit();
        environment["FAKE_BLAS"] = effect;
        environment["FAKE_LIBRARY_VERSION"] = version;
        std::filesystem::remove_all(folder.path() / "run");
        return culimit({"run", "library-selection", "--filter", filter, "--out", "run",
                        device_flags[0], device_flags[1]});
    }

    Finished run_shipped_lt_case(const char* effect, const char* version) {
        return run_shipped("*/lt-tail/k=11528", effect, version);
    }
};

} // namespace

TEST_F(Known, AMatchIsExplainedAndFailsOnlyWhenStrict) {
    const std::string entry =
        R"("probe": "index_width", "outcome": "wrong_result", "when": "index == 'mul24'", "seen": "seen.first_bad == 2^20")";
    const Finished run = run_knowing(entry, kWraps);
    EXPECT_EQ(run.code, 0);
    EXPECT_EQ(verdicts(), "pass:ok known:wrong_result known:wrong_result");
    EXPECT_TRUE(has(run.out, "mine, in 2 cases\n    It wraps."));
    EXPECT_EQ(report()["known_faults"][0]["cases"], 3);
    EXPECT_EQ(culimit({"run", "--resume", "run"}).code, 0);
    EXPECT_EQ(run_knowing(entry, kWraps, {"--strict"}).code, 1);
}

TEST_F(Known, AnEntryCanNameAKernelAndASpan) {
    use_fake_toolkit();
    environment["FAKE_BLAS"] = "drop_term";
    environment["FAKE_TERM"] = "-1";
    run_knowing(
        R"("probe": "gemm", "outcome": "wrong_result", "kernel": "thin", "when": "span.A > 100")",
        R"({"probe": "gemm", "params": {"m": 2, "k": 3}, "sweep": {"n": [1, 2], "lda": [49, 50]}})");
    EXPECT_EQ(verdicts(),
              "fail:wrong_result known:wrong_result fail:wrong_result fail:wrong_result");
    EXPECT_EQ(report()["cases"][1]["details"]["kernel"], "blas::thin<0, 8, 8>");
}

TEST_F(Known, OnlyACallThatWouldLaunchAFaultingKernelIsSkipped) {
    use_fake_toolkit();
    const std::string entry = R"("probe": "gemm", "outcome": "fault", "kernel": "thin")";
    const std::string cases =
        R"({"probe": "gemm", "params": {"m": 2, "k": 3}, "sweep": {"n": [1, 2]}})";
    run_knowing(entry, cases);
    EXPECT_EQ(verdicts(), "skip:not_run pass:ok");
    environment["FAKE_BLAS"] = "internal_error";
    run_knowing(entry, cases);
    EXPECT_EQ(verdicts(), "fail:refused fail:refused");
}

TEST_F(Known, ACaseWithNoLibraryCallIsNotAskedForItsKernels) {
    run_knowing(R"("probe": "grid", "outcome": "fault", "kernel": "other")",
                R"({"probe": "grid"})");
    EXPECT_EQ(verdicts(), "pass:ok");
    EXPECT_EQ(shell("grep -c 'worker .* started' run/run.log").out, "1\n");
}

TEST_F(Known, AnEntryHidesNothingBeyondItsConditions) {
    run_knowing(
        R"("probe": "index_width", "outcome": "wrong_result", "seen": "seen.mismatches == 1")",
        kWraps);
    EXPECT_EQ(verdicts(), "pass:ok known:wrong_result fail:wrong_result");
    for (const char* const entry :
         {R"("probe": "index_width", "outcome": "refused")",
          R"("probe": "grid", "outcome": "wrong_result")",
          R"("probe": "index_width", "outcome": "wrong_result", "seen": "seen.lost_terms >= 0")",
          R"("probe": "index_width", "outcome": "wrong_result", "component": "cublas")"}) {
        run_knowing(entry, kWraps);
        EXPECT_EQ(verdicts(), "pass:ok fail:wrong_result fail:wrong_result") << entry;
    }
}

TEST_F(Known, AFaultOfTheDeviceNeedsLeaveAndOneThatIsGoneIsNoted) {
    use_fake_driver();
    const std::string entry =
        R"("probe": "grid", "outcome": "fault", "when": "grid_x == 2", "component": "driver", "from": "999", "before": "999.10")";
    const std::string cases = R"({"probe": "grid", "sweep": {"grid_x": [1, 2]}})";
    run_knowing(entry, cases);
    EXPECT_EQ(verdicts(), "pass:ok skip:not_run");
    EXPECT_TRUE(has(run_knowing(entry, cases, {"--allow-faults"}).out,
                    "did not reproduce\n  mine, which 1 case could have shown"));
}

TEST_F(Known, MistakesInAListAreNamed) {
    for (const auto& [entry, cause] : std::vector<std::pair<std::string, std::string>>{
             {R"("probe": "grid", "outcome": "ok")",
              "known.json:1: faults[0].outcome: 'ok' is no fault"},
             {R"("probe": "grid", "outcome": "fault", "when": "grid_w > 1")",
              "did you mean 'grid_x'"},
             {R"("probe": "grid", "outcome": "fault", "when": "seen.first_bad > 1")",
              "belongs in 'seen'"},
             {R"("probe": "gemm", "outcome": "fault", "when": "m == 0 and api == 'cublasl'")",
              "unknown api 'cublasl'"},
             {R"("probe": "grid", "outcome": "fault", "from": "12")", "say whose version"},
             {R"("probe": "grid", "outcome": "fault", "component": "cublass")",
              "did you mean 'cublas'"},
             {R"("probe": "grid", "outcome": "fault", "component": "cublas", "seen_in": ["13.x"])",
              "seen_in[0]: a version is numbers"},
             {R"("probe": "grid", "outcome": "fault", "same_as": "cublaslt-lost-tale")",
              "did you mean 'cublaslt-lost-tail'"},
             {R"("probe": "grid", "outcome": "fault", "same_as": "cublas-lost-tail")",
              "an entry that has none itself"}}) {
        const Finished run = run_knowing(entry, kWraps);
        EXPECT_EQ(run.code, 2);
        EXPECT_TRUE(has(run.err, cause));
    }
}

TEST_F(Known, AShippedEntryHoldsOnlyForItsVersionsAndItsSymptom) {
    EXPECT_EQ(run_shipped_lt_case("drop_tail", "13.1.0").code, 0);
    EXPECT_EQ(verdicts(), "known:wrong_result");
    EXPECT_EQ(run_shipped_lt_case("drop_tail", "13.10.0").code, 1);
    EXPECT_EQ(run_shipped_lt_case("drop_tail", "12.6.1").code, 1);
    EXPECT_EQ(run_shipped_lt_case("drop_term", "13.1.0").code, 1);
}

TEST_F(Known, InAUsersScenarioAShippedEntryExplainsButStillFails) {
    run_shipped_lt_case("drop_tail", "13.1.0");
    std::filesystem::remove_all(folder.path() / "run");
    const Finished run = run_cases(
        R"({"probe": "gemm", "params": {"api": "cublaslt", "type": "f16", "out_type": "f32", "order": "row", "m": 1, "n": 8, "k": 11528}})");
    EXPECT_EQ(run.code, 1);
    EXPECT_TRUE(has(run.out, "This is the known fault 'cublaslt-lost-tail'"));
}

TEST_F(Known, ALostTailIsNamedInASumThatIsTooLongForPositiveTerms) {
    use_fake_toolkit();
    environment["FAKE_LIBRARY_VERSION"] = "13.1.0";
    environment["FAKE_BLAS_KERNEL"] = "splitK";
    for (const auto& [effect, is_named] : {std::pair("drop_tail", true), {"drop_term", false}}) {
        environment["FAKE_BLAS"] = effect;
        std::filesystem::remove_all(folder.path() / "run");
        const Finished run = run_cases(
            R"({"probe": "gemm", "params": {"type": "f16", "m": 8, "n": 1, "k": 14088}})");
        EXPECT_EQ(run.code, 1);
        EXPECT_EQ(run.out.find("'cublaslt-lost-tail'") != std::string::npos, is_named) << run.out;
        EXPECT_EQ(run.out.find("drops the last terms"), run.out.rfind("drops the last terms"));
        // The entry that it met is only another way to that bug.
        EXPECT_FALSE(has(run.out, "cublas-lost-tail"));
        EXPECT_EQ(run.out.find("It is fixed in CUDA 13.4 Update 1.\n    workaround: pad k") !=
                      std::string::npos,
                  is_named);
    }
}

TEST_F(Known, OutsideItsRangeAFaultIsNamedAndFails) {
    for (const auto& [version, remark] : {std::pair("13.10.0", "thought fixed in cublasLt 13.8"),
                                          {"12.6.1", "thought to begin in cublasLt 12.6.3"}}) {
        const Finished run = run_shipped_lt_case("drop_tail", version);
        EXPECT_EQ(run.code, 1);
        EXPECT_TRUE(
            has(run.out, std::string("This is like 'cublaslt-lost-tail', which was ") + remark));
        EXPECT_EQ(report()["cases"][0]["like"], "cublaslt-lost-tail");
        EXPECT_FALSE(has(run.out, "did not reproduce"));
    }
    // Nor is it said to have gone where its case fails in another way.
    EXPECT_FALSE(has(run_shipped_lt_case("drop_term", "13.1.0").out, "cublaslt-lost-tail"));
}

TEST_F(Known, AFaultWithNoFixHoldsInANewerLibraryButHidesNoOtherError) {
    environment["FAKE_BLAS_KERNEL"] = "gemm_kernel_nolb";
    environment["FAKE_TERM"] = "128";
    const Finished newer = run_shipped("*/i8-tail/*", "drop_in_tiles", "14.2.0");
    EXPECT_EQ(newer.code, 0) << newer.out;
    EXPECT_EQ(verdicts(), "pass:ok known:wrong_result pass:ok");
    EXPECT_TRUE(has(newer.out, "It had not been seen in cublasLt 14.2.0 before."));
    EXPECT_FALSE(
        has(run_shipped("*/i8-tail/*", "drop_in_tiles", "13.1.0").out, "had not been seen"));
    environment["FAKE_TERM"] = "5";
    for (const char* const other : {"drop_term", "double_term"}) {
        EXPECT_EQ(run_shipped("*/i8-tail/k=129", other, "13.1.0").code, 1) << other;
    }
}

TEST_F(Known, TermsThatAreLostInEachTileAreCounted) {
    use_fake_toolkit();
    environment["FAKE_BLAS"] = "drop_in_tiles";
    for (const long tile : {32, 128}) {
        environment["FAKE_TERM"] = std::to_string(tile);
        std::filesystem::remove_all(folder.path() / "run");
        run_cases(
            R"({"probe": "gemm", "params": {"type": "i8", "m": 8, "n": 4, "trans_a": true, "lda": "2^17", "ldb": "2^17"},
                      "sweep": {"k": [129, 130, 131, 161, 255, 518, 1023, 65535], "beta": [0, 1]}})");
        const json cases = report()["cases"];
        for (const json& one : cases) {
            const long k = one["params"]["k"];
            EXPECT_EQ(one["details"].value("missing_terms", 0), (4 - k % 4) * (k / tile))
                << one["id"];
        }
    }
}

TEST_F(Known, ACallThatTheManualRulesOutAccusesNoLibrary) {
    use_fake_toolkit();
    environment["FAKE_BLAS"] = "drop_term";
    const Finished own = run_cases(
        R"({"probe": "gemm", "params": {"api": "cublaslt", "type": "i8", "m": 64, "n": 64, "k": 129, "trans_a": true, "lda": 132, "ldb": 132}})");
    EXPECT_EQ(own.code, 1);
    EXPECT_TRUE(has(own.out, "does not allow this call (cublasLtMatmul()"));
    EXPECT_FALSE(has(own.out, "known fault"));
    culimit({"run", "known-examples", "--filter", "*i8*/api=cublaslt,k=129", "--out", "shipped",
             device_flags[0], device_flags[1]});
    EXPECT_EQ(verdicts("shipped"), "skip:not_run");
}

TEST_F(Known, OnCublas12TheIllegalAccessOfAWideProductWithAVectorIsNotRun) {
    use_fake_toolkit();
    environment["FAKE_LIBRARY_VERSION"] = "12.6.4";
    run_cases(
        R"({"probe": "gemm", "params": {"api": "cublaslt", "m": 2, "n": 1, "k": 72, "trans_b": true, "ldb": 31580643}},
                 {"probe": "gemv", "params": {"m": 65537, "n": 4, "incy": 32768}})");
    const json cases = report()["cases"];
    EXPECT_TRUE(has(cases[0]["reason"],
                    "needs --allow-faults, for the known fault 'cublaslt-vector-illegal-access'"));
    EXPECT_TRUE(has(cases[1]["reason"],
                    "needs --allow-faults, for the known fault 'cublaslt-vector-illegal-access'"));
}
