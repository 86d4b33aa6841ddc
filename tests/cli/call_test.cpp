// The probe `call`, on a shared object and on source files.
#include "user_call.h"

namespace {

class Call : public UserCallTest {
protected:
    void SetUp() override { use_library(); }

    static std::string from_source(const std::string& one) {
        return culimit::replaced(one, R"("library":"librows.so")", R"("source":"rows.cpp")");
    }

    // Its struct has padding, and its last argument is narrower than a register.
    static std::string clamp_case(const std::string& expected = "-2 * min(max(x(i), -3), 4)") {
        return case_of("clamp", "ops::clamp",
                       R"({"struct": [{"scalar": "i8", "value": 3},
                {"name": "x", "buffer": "f32", "count": "rows", "fill": "hash(i) % 21 - 10", "offset": 1},
                {"name": "y", "buffer": "f32", "count": "rows", "expect": ")" +
                           expected + R"("},
                {"scalar": "i64", "value": "rows"}, {"scalar": "f32", "value": [-3, 7]}]},
            {"struct": [{"scalar": "f32", "value": -5}, {"scalar": "f32", "value": 4}]},
            {"scalar": "f64", "value": 2, "by_reference": true}, {"scalar": "i8", "value": -1})");
    }
};

} // namespace

TEST_F(Call, EachWayOfEndingBadlyIsToldApartAndTheRunGoesOn) {
    const json cases = run_all({rows_case("overruns"), rows_case("reaches_far"),
                                rows_case("gives_up"), rows_case("leaves_error"),
                                rows_case("returns_7", R"({"params": {"returns_status": true}})"),
                                rows_case("throws"), rows_case("right")});
    EXPECT_EQ(
        verdicts(),
        "fail:out_of_bounds fail:fault fail:crash fail:refused fail:refused fail:refused pass:ok");
    EXPECT_EQ(cases[1]["first_bad"], -(1L << 30));
    EXPECT_TRUE(has(cases[2]["reason"], "it last printed \"too many rows\""));
    EXPECT_EQ(cases[3]["error"], "cudaErrorInvalidConfiguration");
    EXPECT_EQ(cases[4]["error"], "status 7");
    EXPECT_EQ(cases[6]["details"]["library"],
              std::filesystem::canonical(folder.path() / "librows.so").string());
}

TEST_F(Call, ALibraryNeedsNoToolkitAndNoCompiler) {
    environment["PATH"] = folder.path();
    use_file("rows.cpp");
    const json cases =
        run_all({rows_case("right"), from_source(rows_case("wraps"))}, {"--toolkit", "embedded"});
    EXPECT_EQ(verdicts(), "pass:ok skip:not_run");
    EXPECT_TRUE(has(cases[1]["reason"], "it needs c++ on PATH"));
}

TEST_F(Call, StructsAndReferencesArriveAsTheCompilerLaysThemOut) {
    use_file("rows.cpp");
    run_all({clamp_case(), culimit::replaced(from_source(clamp_case()), R"("name":"clamp")",
                                             R"("name":"built")")});
    EXPECT_EQ(verdicts(), "pass:ok pass:ok") << last.out;
    EXPECT_TRUE(has(mistake_in(culimit::replaced(from_source(clamp_case()), "[-3,7]", "[-3,7,0]")),
                    "is passed in 48 bytes, and the function's Job has 40"));
}

TEST_F(Call, AnOffsetMovesThePointerAndWhatLiesBeforeItIsGuarded) {
    const json cases =
        run_all({case_of("a", "address_of", R"({"buffer": "f32", "count": 9, "offset": 3},
                                    {"buffer": "u64", "count": 1, "expect": 12})"),
                 rows_case("right", "{}", R"({"offset": 1})"),
                 rows_case("overruns", "{}", R"({"offset": 1})")});
    EXPECT_EQ(verdicts(), "pass:ok pass:ok fail:out_of_bounds");
    EXPECT_EQ(cases[2]["first_bad"], 210000);
}

TEST_F(Call, ValuesReadFromAWrappedOffsetAreNamed) {
    const json cases = run_all({case_of("r", "reverse_wrapped", R"json(
        {"name": "x", "buffer": "f32", "count": "rows", "fill": "hash(i) % 4093"},
        {"buffer": "f32", "count": "rows", "expect": "x(rows - 1 - i)"}, {"scalar": "i64", "value": "rows"})json"),
                                rows_case("wraps")});
    EXPECT_EQ(causes_in(cases[0]), "wrapped_read");
    EXPECT_EQ(cases[0]["details"]["reads_wrap_at"], "2^16 elements");
    // Its rows wrap, and not its offsets.
    EXPECT_EQ(causes_in(cases[1]), "");
}

TEST_F(Call, AnExceptionOfABuiltFunctionIsARefusalOrALackOfMemory) {
    use_file("rows.cpp");
    const json cases =
        run_all({from_source(rows_case("throws")), from_source(rows_case("lacks_memory"))});
    EXPECT_EQ(verdicts(), "fail:refused skip:not_run");
    EXPECT_TRUE(has(cases[0]["reason"], "it threw \"too many rows\""));
    EXPECT_EQ(cases[1]["skip"], "memory");
}

TEST_F(Call, NvccBuildsAFunctionOfACuFileThatNeedsOtherFilesElsewhere) {
    folder.write("k.cu", R"(void elsewhere();
        int main() {}
        __global__ void kernel(float* y) { *y = 1; }
        template <class T> static void copy(const T* x, T* y, long rows, long cols, cudaStream_t stream) {
            if (rows == 1) kernel<<<1, 1, 0, stream>>>(y);
            else if (rows == 2) elsewhere();
            else if (stream == nullptr) memcpy(y, x, rows * cols * sizeof(T)); })");
    json one = json::parse(
        rows_case("copy<float>", R"({"vars": {"rows": null}, "sweep": {"rows": [1000, 1, 2]},
                                                       "params": {"library": "k.cu"}})"));
    one["params"]["args"].push_back({{"stream", true}});
    environment["CUDA_VISIBLE_DEVICES"] = "";
    const json cases = run_all({one.dump()}, {"--toolkit", test_toolkits()[0]});
    EXPECT_EQ(verdicts(), "pass:ok skip:not_run error:not_run") << last.out;
    EXPECT_TRUE(has(cases[0]["details"]["compiler"], "nvcc 1"));
    EXPECT_TRUE(has(cases[1]["reason"], "its CUDA runtime cannot start"));
    EXPECT_TRUE(has(cases[2]["reason"], "it called elsewhere(), which its file does not define"));
}

TEST_F(Call, MistakesAreFoundBeforeAnythingRuns) {
    use_file("rows.cpp");
    folder.write("text.so", std::string(100, 'x'));
    EXPECT_TRUE(has(mistake_in(rows_case("rigth")),
                    "params.function: unknown exported function 'rigth'; did you mean 'right'?"));
    EXPECT_TRUE(has(mistake_in(rows_case("right", R"({"params": {"library": "none.so"}})")),
                    "none.so: cannot read it"));
    EXPECT_TRUE(has(mistake_in(rows_case("right", R"({"params": {"library": "text.so"}})")),
                    "not a 64-bit ELF file"));
    EXPECT_TRUE(
        has(mistake_in(rows_case("right", R"({"params": {"python": "a.py"}})")), "not both"));
    EXPECT_TRUE(
        has(mistake_in(rows_case("right", R"({"params": {"library": null}})")), "name the file"));
    EXPECT_TRUE(
        has(mistake_in(from_source(rows_case("rigth"))), "does not name one host function"));
    EXPECT_TRUE(has(mistake_in(culimit::replaced(clamp_case(), "true", "false")),
                    "needs \"by_reference\": true"));
}

TEST_F(Call, BisectFindsThePairAndItsBundleReproducesIt) {
    run_all({rows_case("wraps")});
    const Finished bisect = culimit({"bisect", "run", "s/wraps", "--out", "pair", "--repeat", "2"});
    EXPECT_TRUE(has(bisect.out, "rows = 65,536 always passes")) << bisect.err;
    EXPECT_TRUE(has(bisect.out, "rows = 65,537 always fails"));
    shell("rm librows.so");
    const Finished bundled = culimit({"bundle", "pair", "--out", "b.zip", "--verify"});
    EXPECT_TRUE(has(bundled.out, "the bug reproduces"))
        << bundled.err << shell("unzip -p b.zip '*/ISSUE.md'").out;
    shell("unzip -q b.zip -d b && mv b/01-* b/case");
    culimit({"run", "b/case/scenario.json", "--device", "host", "--out", "again"});
    EXPECT_EQ(report("again")["cases"][0]["first_bad"], 3 * 65536 + 1);
}

TEST_F(Call, AReproducerEndsAsItsCaseDid) {
    use_file("rows.cpp");
    run_all({clamp_case(),
             from_source(rows_case("wraps", R"({"params": {"reference": "right"}})",
                                   R"({"check": "reference"})")),
             case_of("bytes", "count_up", R"({"buffer": "u8", "count": 999, "check": "written"},
                 {"scalar": "i64", "value": 999}, {"scalar": "i64", "value": -1})")});
    const Finished bundled = culimit({"bundle", "run", "--case", "s/clamp", "--case", "s/wraps",
                                      "--case", "s/bytes", "--out", "b.zip", "--verify"});
    EXPECT_EQ(bundled.code, 0) << bundled.out << shell("unzip -p b.zip '*/ISSUE.md'").out;
    EXPECT_TRUE(has(shell("unzip -p b.zip '*/ISSUE.md'").out,
                    "y: 8928 of 210000 are wrong, the first at 196609"));
}

TEST_F(Call, ALinkedScenarioFindsItsFilesBesideTheLinkOrItsTarget) {
    folder.write("real/f.py", "def f(): pass\n");
    folder.write(
        "real/python.json",
        R"({"cases": [{"probe": "call", "params": {"python": "f.py", "function": "f"}}]})");
    folder.write("real/library.json", R"({"cases": [)" + rows_case("right") + "]}");
    shell("mkdir other && ln -s real/*.json . && ln -s ../real/library.json other");
    EXPECT_EQ(culimit({"run", "python.json", "library.json", "--device", "host"}).code, 0);
    shell("mv librows.so real");
    EXPECT_EQ(culimit({"run", "other/library.json", "--device", "host"}).code, 0);
}
