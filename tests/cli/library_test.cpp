// The library probes, against stand-ins that compute by OpenBLAS.
#include "program.h"

#include "support/text.h"

namespace {

class Library : public ProgramTest {
protected:
    Library() { use_fake_toolkit(); }

    json run_with(const char* effect, const std::string& cases, const char* term = "-1",
                  const Words& flags = {}) {
        environment["FAKE_BLAS"] = effect;
        environment["FAKE_TERM"] = term;
        std::filesystem::remove_all(folder.path() / "run");
        const Finished run = run_cases(cases, flags);
        EXPECT_NE(run.code, 2) << run.err;
        return report();
    }

    void expect_all(const char* verdict, const json& saved) {
        EXPECT_FALSE(saved["cases"].empty());
        for (const json& one : saved["cases"]) {
            ASSERT_EQ(one["verdict"], verdict) << one;
        }
    }
};

const std::string kEveryType = R"("type": ["f16", "bf16", "f32", "f64", "i8"])";

const std::string kEveryRoutine = R"(
    {"probe": "gemm", "params": {"m": 5, "n": 3, "k": 9}, "sweep": {"api": ["cublas", "cublaslt"]} MORE},
    {"probe": "gemv", "params": {"m": 5, "n": 9} MORE},
    {"probe": "level1", "params": {"n": 9}, "sweep": {"routine": ["axpy", "scal", "copy", "dot", "iamax"]} MORE},
    {"probe": "spmm", "params": {"m": 5, "n": 3, "k": 9} MORE},
    {"probe": "fft", "params": {"n": 2048} MORE})";

std::string every_routine(const std::string& more = "") {
    std::string cases = kEveryRoutine;
    for (std::size_t at = cases.find("MORE"); at != std::string::npos; at = cases.find("MORE")) {
        cases.replace(at, 4, more);
    }
    return cases;
}

} // namespace

TEST_F(Library, EveryFormOfGemmIsRight) {
    expect_all("pass",
               run_with("", R"({"probe": "gemm", "params": {"m": 7, "n": 5, "k": 11, "alpha": -2,
        "lda": "11 + gap", "ldb": "11 + 2 * gap", "ldc": "7 + gap"}, "vars": {"gap": "batch - 1"},
        "sweep": {"api": ["cublas", "cublas64", "gemmex", "gemmex64", "cublaslt"], )" +
                                kEveryType + R"(, "order": ["col", "row"],
                  "trans_a": [false, true], "trans_b": [false, true], "batch": [1, 3], "beta": [0, 3]}},
        {"name": "tight", "probe": "gemm", "params": {"m": 7, "n": 5, "k": 11, "out_type": "f32"},
         "sweep": {"type": ["f16", "bf16", "i8"], "order": ["col", "row"], "trans_a": [false, true], "trans_b": [false, true]}})"));
}

TEST_F(Library, EveryFormOfTheOtherRoutinesIsRight) {
    expect_all("pass", run_with("", R"(
        {"probe": "gemv", "params": {"m": 7, "n": 12, "lda": 9, "alpha": 2}, "sweep": {"api": ["cublas", "cublas64"],
         "type": ["f32", "f64"], "trans": [false, true], "incx": [1, -3], "incy": [2, -1], "beta": [0, -1]}},
        {"probe": "level1", "sweep": {"routine": ["axpy", "scal", "copy", "dot", "iamax"], "api": ["cublas", "cublas64"],
         "type": ["f32", "f64"], "n": [1, 5000], "incx": [1, 3], "incy": [1, -2]}},
        {"probe": "spmm", "params": {"m": 9, "n": 6}, "sweep": {"k": [1, 4, 31, 300], "type": ["f32", "f64"], "index": ["i32", "i64"], "order": ["col", "row"]}},
        {"probe": "fft", "params": {"batch": 3}, "sweep": {"n": [1, 2, 3, 4, 97, 256], "type": ["f32", "f64"]}})"));
}

TEST_F(Library, AProductIsTimedOnRandomValuesAndInSeveralPlacesIfItNearlyFillsTheCache) {
    run_with("", R"({"probe": "gemm", "params": {"m": "k", "n": "k"}, "sweep": {"k": [4, 40]}},
                    {"probe": "level1", "params": {"routine": "scal", "n": 9}})");
    const json cases = report()["cases"];
    EXPECT_EQ(cases[0]["timing"]["random_factors"], true);
    EXPECT_FALSE(cases[0]["timing"].contains("places"));
    EXPECT_TRUE(cases[1]["timing"].contains("places"));
    EXPECT_FALSE(cases[2]["timing"].contains("random_factors"));
    EXPECT_GT(cases[2]["timing"]["noise"], 0);
}

TEST_F(Library, ComplexAndFp8TypesAreRightAndALostTermShows) {
    const std::string cases = R"(
        {"probe": "gemm", "params": {"m": 7, "n": 5, "k": 11, "alpha": -2, "beta": 3, "trans_a": true},
         "sweep": {"api": ["cublas", "gemmex64", "cublaslt"], "type": ["c32", "c64"], "conjugate": [false, true], "trans_b": [false, true]}},
        {"name": "fp8", "probe": "gemm", "params": {"api": "cublaslt", "m": 16, "n": 3, "k": 32, "trans_a": true},
         "sweep": {"type": ["e4m3", "e5m2"], "out_type": ["bf16", "f32"]}},
        {"probe": "gemv", "params": {"m": 7, "n": 12, "trans": true, "incx": -3}, "sweep": {"type": ["c32", "c64"], "conjugate": [false, true]}})";
    expect_all("pass", run_with("", cases));
    expect_all("fail", run_with("drop_term", cases));
}

TEST_F(Library, OffsetsBatchStridesAndACApartAreRightAndALostTermShows) {
    const std::string cases = R"(
        {"probe": "gemm", "params": {"api": "cublaslt", "m": 7, "n": 5, "k": 11, "batch": 2, "beta": -1, "ldd": 9,
                                     "stride_a": 100, "stride_d": 99, "offset_b": 3, "offset_c": 1},
         "sweep": {"c_storage": ["apart", "broadcast"], "order": ["col", "row"], "lt_rank": [0, 1]}},
        {"name": "own", "probe": "gemm", "params": {"m": 7, "n": 5, "k": 11, "own_workspace": true, "offset_a": 1},
         "sweep": {"compute_type": ["pedantic", "tf32"]}},
        {"probe": "spmm", "params": {"m": 9, "n": 6, "k": 31, "alpha": 2, "beta": -1}, "sweep": {"trans_b": [false, true], "csr_algorithm": [0, 2]}},
        {"probe": "fft", "params": {"n": 12, "batch": 3, "istride": 2, "ostride": 5, "odist": 70, "offset_in": 1}})";
    expect_all("pass", run_with("", cases));
    expect_all("fail", run_with("drop_term", cases));
}

TEST_F(Library, OneTermDroppedDoubledOrMisplacedIsCaughtAtAnyLength) {
    const std::string products = R"({"probe": "gemm", "params": {"m": 2, "n": 3}, "sweep": {)" +
                                 kEveryType + R"(, "k": [5, 1025, "2^21 + 1"]}})";
    expect_all("pass", run_with("", products));
    for (const char* const effect : {"drop_term", "double_term", "misplace_term"}) {
        expect_all("fail", run_with(effect, products));
    }
    expect_all("fail", run_with("drop_term", products, "0"));
}

TEST_F(Library, EveryTermOfALongSumCountsInEveryType) {
    for (const char* const term : {"65535", "123457", "77778"}) {
        const json saved =
            run_with("drop_term",
                     R"({"probe": "gemm", "params": {"m": 1, "n": 1, "k": 128256}, "sweep": {)" +
                         kEveryType + "}}",
                     term);
        expect_all("fail", saved);
        for (const json& one : saved["cases"]) {
            EXPECT_EQ(one["terms_covered"], 128256);
        }
    }
}

TEST_F(Library, OneMisplacedRowOrBatchIsCaught) {
    json saved =
        run_with("misplace_row", R"({"probe": "gemm", "params": {"m": 17, "n": 3}, "sweep": {)" +
                                     kEveryType + R"(, "k": [1, 70, 300000]}})");
    expect_all("fail", saved);
    for (json& one : saved["cases"]) {
        EXPECT_EQ(one["mismatches"], 3);
        EXPECT_EQ(one["samples"][1]["place"], "row 16, column 1");
    }
    saved =
        run_with("misplace_batch",
                 R"({"probe": "gemm", "params": {"m": 1, "n": 1, "k": 2, "batch": 5}, "sweep": {)" +
                     kEveryType + "}}");
    expect_all("fail", saved);
    EXPECT_EQ(saved["cases"][0]["first_bad"], 4);
}

TEST_F(Library, NoRoutinePassesWithATermDroppedOrAnElementCorrupted) {
    expect_all("fail", run_with("drop_term", every_routine()));
    expect_all(
        "pass",
        run_with(
            "",
            every_routine(
                R"(, "inject": {"corrupt": 0}, "expect": {"outcome": "wrong_result", "first_bad": 0})")));
}

TEST_F(Library, AnOutputThatWasNeverWrittenIsToldAsSuch) {
    json saved = run_with(
        "do_nothing",
        R"({"probe": "gemm", "params": {"m": 4, "n": 4, "k": 4}, "sweep": {"beta": [0, 1]}})");
    EXPECT_EQ(saved["cases"][0]["unwritten"], 16);
    EXPECT_EQ(saved["cases"][1]["unwritten"], 16);
}

TEST_F(Library, AWriteIntoAGapIsOutOfBounds) {
    json only =
        run_with("write_gap",
                 R"({"probe": "gemm", "params": {"m": 4, "n": 4, "k": 4, "ldc": 6}})")["cases"][0];
    EXPECT_EQ(only["outcome"], "out_of_bounds");
    EXPECT_TRUE(
        has(only["reason"], "index 4 (start + 4 elements), which is a gap between strides"));
}

TEST_F(Library, ALostTailIsMeasuredAndNoOtherLossIsTakenForOne) {
    const std::string product =
        R"({"probe": "gemm", "params": {"api": "cublaslt", "m": 2, "n": 8, "k": 11528}})";
    json details = run_with("drop_tail", product)["cases"][0]["details"];
    EXPECT_EQ(details["lost_terms"], 8);
    EXPECT_EQ(details["split_k"], 9);
    EXPECT_FALSE(run_with("misplace_row", product)["cases"][0]["details"].contains("lost_terms"));
}

TEST_F(Library, ALostTailIsCountedInASumThatIsTooLongForPositiveTerms) {
    const json cases =
        run_with("drop_tail", R"({"probe": "gemm", "params": {"type": "bf16", "m": 8, "n": 4},
                                  "sweep": {"k": [14081, 14088, 14143, 65599]}})")["cases"];
    ASSERT_EQ(cases.size(), 4);
    for (const json& one : cases) {
        EXPECT_EQ(one["details"].at("lost_terms"), one["params"]["k"].get<long>() % 64)
            << one["reason"];
    }
}

TEST_F(Library, NotSupportedIsASkipAndOtherErrorsAreRefusals) {
    const std::string product = R"({"probe": "gemm", "params": {"m": 4, "n": 4, "k": 4}})";
    EXPECT_EQ(run_with("not_supported", product)["cases"][0]["skip"], "unsupported");
    json refused = run_with("internal_error", product)["cases"][0];
    EXPECT_EQ(refused["verdict"], "fail");
    EXPECT_EQ(refused["error"], "CUBLAS_STATUS_INTERNAL_ERROR");
}

TEST_F(Library, AWorkspaceCountsAgainstTheSafetyLimit) {
    EXPECT_EQ(run_with("", R"({"probe": "fft", "params": {"n": 8}})", "0",
                       {"--max-memory", "100 KiB"})["cases"][0]["skip"],
              "max_memory");
}

TEST_F(Library, APartialToolkitSkipsByNameAndBorrowsNothing) {
    std::filesystem::create_directories(folder.path() / "partial");
    for (const char* const file : {"libcublas.so.12", "libcufft.so.11"}) {
        std::filesystem::copy(build_folder() / "fake-toolkit/lib" / file,
                              folder.path() / "partial");
    }
    environment["LD_LIBRARY_PATH"] += ":" + (build_folder() / "fake-toolkit/lib").string();
    device_flags = {"--toolkit", "partial"};
    json saved = run_with(
        "",
        R"({"probe": "gemv", "params": {"m": 2, "n": 2}}, {"probe": "compiler", "params": {"first": "add"}},
                                 {"probe": "fft", "params": {"n": 8}})");
    EXPECT_EQ(saved["cases"][0]["reason"], "the toolkit has no libcublasLt");
    EXPECT_EQ(saved["cases"][1]["reason"], "the toolkit has no libnvrtc");
    EXPECT_EQ(saved["cases"][2]["verdict"], "pass");
    EXPECT_EQ(
        saved["environment"]["toolkit"]["components"],
        (json{{"cufft",
               {{"version", "12.1.2"}, {"path", folder.path() / "partial/libcufft.so.11"}}}}));
}

TEST_F(Library, OneThatCannotBeLoadedIsAnError) {
    folder.write("broken/libcufft.so.11", "no library");
    device_flags = {"--toolkit", "broken"};
    json saved = run_with("", R"({"probe": "fft", "params": {"n": 8}})");
    EXPECT_EQ(saved["cases"][0]["verdict"], "error");
    EXPECT_TRUE(saved["environment"]["toolkit"]["components"]["cufft"].contains("error"));
}

TEST_F(Library, TheHostDeviceSkipsThem) {
    device_flags = {"--device", "host"};
    expect_all("skip", run_with("", every_routine()));
}

TEST_F(Library, AScenarioCanRequireOrForbidNotSupported) {
    Words cases;
    for (const char* const expect : {R"("ok")", R"("supported")", R"("unsupported")",
                                     R"({"outcome": "refused", "error": "NOT_SUPPORTED"})",
                                     R"({"outcome": "refused", "error": "INVALID_VALUE"})"}) {
        cases.push_back(culimit::formatted(
            R"({{"name": "{}", "probe": "gemm", "params": {{"m": 4, "n": 4, "k": 4}}, "expect": {}}})",
            cases.size(), expect));
    }
    run_with("", culimit::joined(cases, ","));
    EXPECT_EQ(verdicts(), "pass:ok pass:ok fail:ok fail:ok fail:ok");
    shell("mv run old");
    run_with("not_supported", culimit::joined(cases, ","));
    EXPECT_EQ(verdicts(), "skip:not_run fail:refused pass:refused pass:refused skip:not_run");
    const json change =
        json::parse(culimit({"compare", "old", "run", "--json"}).out)["sets"][0]["changes"][0];
    EXPECT_EQ(change["kind"], "regression");
    EXPECT_EQ(change["after"], "skip (unsupported)");
    run_with("internal_error", cases[2]);
    EXPECT_EQ(verdicts(), "fail:refused");
}
