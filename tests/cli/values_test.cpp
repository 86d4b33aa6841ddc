// Fused products and the promises about values, against stand-ins with a flaw in each.
#include "program.h"

namespace {

class Values : public ProgramTest {
protected:
    Values() { use_fake_toolkit(); }

    json cases_of(const char* flaw, Words words) {
        environment["FAKE_BLAS"] = flaw;
        environment["FAKE_LIBRARY_VERSION"] = "99.0.0";
        std::filesystem::remove_all(folder.path() / "run");
        words.insert(words.begin(), "run");
        words.insert(words.end(), {"--out", "run"});
        words.insert(words.end(), device_flags.begin(), device_flags.end());
        const Finished run = culimit(words);
        EXPECT_NE(run.code, 2) << run.err;
        return report()["cases"];
    }

    // A case must fail if the flaw can touch it, and pass if not.
    void expect_failures(const char* flaw, const Words& words,
                         const std::function<bool(const json&)>& is_touched) {
        int touched = 0;
        for (const json& one : cases_of(flaw, words)) {
            const bool must_fail = is_touched(one["params"]);
            touched += must_fail ? 1 : 0;
            EXPECT_EQ(one["verdict"], must_fail ? "fail" : "pass")
                << flaw << ' ' << one["id"] << ' ' << one.value("reason", "");
        }
        EXPECT_EQ(touched != 0, *flaw != 0) << flaw;
    }

    static bool epilogue_has(const json& params, const char* part) {
        return params["epilogue"].get<std::string>().find(part) != std::string::npos;
    }
};

} // namespace

TEST_F(Values, EveryFusedProductIsRightAndShowsOneLostTerm) {
    expect_failures("", {"gemm-fused"}, [](const json&) { return false; });
    environment["FAKE_TERM"] = "-1";
    expect_failures("drop_term", {"gemm-fused"}, [](const json&) { return true; });
}

TEST_F(Values, EachPartOfAFusedProductIsChecked) {
    const Words epilogues{"gemm-fused", "--filter", "*epilogue/*bf16*"};
    expect_failures("misplace_bias", epilogues,
                    [](const json& params) { return epilogue_has(params, "bias"); });
    expect_failures("forget_gradient", epilogues,
                    [](const json& params) { return epilogue_has(params, "bgrad"); });
    expect_failures("mirror_mask", epilogues, [](const json& params) {
        return epilogue_has(params, "relu_aux") || epilogue_has(params, "drelu");
    });
    expect_failures("halve_amax",
                    {"gemm-fused", "--filter", "*/fp8/*e5m2*", "--filter", "*fp8-aux*"},
                    [](const json& params) { return params["amax"] == true; });
    expect_failures("misplace_scale",
                    {"gemm-fused", "--filter", "*fp8-scales*", "--filter", "*scalars*"},
                    [](const json& params) {
                        return params["a_scale"] != "none" || (params["pointer_mode"] != "host" &&
                                                               params["pointer_mode"] != "device");
                    });
}

TEST_F(Values, AVersionThatHasNoScalesByRowOrBlockSkipsThem) {
    const json cases = cases_of("lack_scale_modes", {"gemm-fused", "--filter", "*fp8-scales*"});
    ASSERT_EQ(cases.size(), 4);
    for (const json& one : cases) {
        EXPECT_EQ(one["skip"], "unsupported");
    }
}

TEST_F(Values, ShortSparseSumsFitTheirTypeWithAnyData) {
    const Finished run = run_cases(
        R"({"probe": "SpMV", "params": {"m": 930, "n": 30, "type": "bf16", "trans_a": true, "per_row": 30}})",
        {"--repeat", "40"});
    EXPECT_EQ(run.code, 0) << run.out;
}

TEST_F(Values, ARightLibraryKeepsEveryPromise) {
    expect_failures("", {"promises"}, [](const json&) { return false; });
}

TEST_F(Values, EachBrokenPromiseIsCaughtByItsOwnCheck) {
    const auto promises = [](const char* promise) {
        return [=](const json& params) { return params["promise"] == promise; };
    };
    const Words products{"promises",     "--filter", "*/gemm/*f32*", "--filter",
                         "*/spmm/*f32*", "--filter", "*/spmv/*f32*"};
    expect_failures("swallow_nan", products, promises("nan_input"));
    expect_failures("unsteady", products, promises("same_bits"));
    expect_failures("narrow_sums", {"promises", "--filter", "*precision*bf16*"},
                    promises("precision"));
    expect_failures("trust_workspace", {"promises", "--filter", "*gemm-leftovers*"},
                    [](const json& params) { return params["leftovers"] == "nan"; });
}

TEST_F(Values, ANanInACThatBetaIgnoresMustNotReachTheResult) {
    folder.write("s.json", R"({"cases": [
        {"probe": "gemm", "params": {"m": 5, "n": 3, "k": 9}, "sweep": {"type": ["bf16", "f32"], "beta": [0, 1]}},
        {"probe": "gemv", "params": {"m": 5, "n": 9}, "sweep": {"beta": [0, 1]}}]})");
    expect_failures("read_ignored_c", {"s.json"},
                    [](const json& params) { return params["beta"] == 0; });
}

TEST_F(Values, WhatIsNotPromisedCannotBeAskedFor) {
    for (
        const auto& [entry, cause] : std::vector<std::pair<std::string, std::string>>{
            {R"("gemm", "params": {"m": 2, "n": 2, "k": 2, "promise": "precision"})",
             "is not promised"},
            {R"("gemm", "params": {"m": 2, "n": 2, "k": 2, "type": "bf16", "beta": 1, "promise": "precision"})",
             "is not promised"},
            {R"("spmm", "params": {"m": 2, "n": 2, "k": 2, "csr_algorithm": 1, "promise": "same_bits"})",
             "is not promised"},
            {R"("gemm", "params": {"m": 2, "n": 2, "k": 2, "epilogue": "bias"})",
             "need the api cublaslt"},
            {R"("gemm", "params": {"api": "cublaslt", "m": 2, "n": 2, "k": 2, "a_scale": "row"})",
             "only a product of FP8"},
            {R"("gemm", "params": {"m": 2, "n": 2, "k": 1000000, "alpha": 0.9})",
             "rounding in f32 could hide"}}) {
        const Finished run = run_cases(R"({"probe": )" + entry + "}");
        EXPECT_EQ(run.code, 2) << entry;
        EXPECT_TRUE(has(run.err, cause));
    }
}

TEST_F(Values, APinnedTileIsTheOneThatRunsAndOneThatTheLibraryLacksIsASkip) {
    run_cases(R"({"probe": "gemm", "params": {"api": "cublaslt", "m": 8, "n": 8, "k": 8},
                  "sweep": {"lt_config": ["tile=128x128", "tile=256x128"]}})");
    EXPECT_EQ(verdicts(), "pass:ok skip:not_run");
    EXPECT_EQ(report()["cases"][0]["details"]["tile"], 20);
}
