// Faults across versions of the libraries: the table of compare, and the filings of bundle.
#include "reproducers.h"

namespace {

// The stand-in drops the end of a sum whose k is no multiple of 64, which is a known fault in f16.
const std::string kTails = R"(
    {"name": "lt", "probe": "gemm", "params": {"api": "cublaslt", "out_type": "f32", "order": "row", "m": 1, "n": 8, "type": "f16"},
     "sweep": {"k": [11520, 11528]}},
    {"name": "plain", "probe": "gemv", "params": {"m": 2}, "sweep": {"n": [64, 65]}})";

class Versions : public ReproducerTest {
protected:
    void run_on(const std::string& version, const std::string& effect,
                const std::string& cases = kTails) {
        environment["FAKE_LIBRARY_VERSION"] = version;
        environment["FAKE_BLAS"] = effect;
        run_cases(cases);
        shell("mv run " + version);
    }

    std::string in_bundle(const Words& arguments, const std::string& files) {
        Words command{"bundle", "--out", "b.zip"};
        command.insert(command.end(), arguments.begin(), arguments.end());
        shell("rm -rf b b.zip");
        const Finished bundled = culimit(command);
        EXPECT_EQ(bundled.code, 0) << bundled.err;
        return shell("unzip -q b.zip -d b && cd b && " + files).out;
    }
};

} // namespace

TEST_F(Versions, TheTableTellsARegressionFromAnOldFaultAndFromOneThatIsGone) {
    run_on("13.0.0", "");
    run_on("13.1.0", "drop_tail");
    run_on("13.2.0", "drop_tail");
    run_on(
        "13.3.0", "",
        R"({"probe": "gemm", "params": {"m": 1, "n": 8, "k": 64}}, {"probe": "gemv", "params": {"m": 2, "n": 65}})");
    const Finished all =
        culimit({"compare", "13.0.0", "13.1.0", "13.2.0", "13.3.0", "--format", "markdown"});
    EXPECT_TRUE(
        has(all.out,
            "| Fault | cublas 13.0.0 | cublas 13.1.0 | cublas 13.2.0 | cublas 13.3.0 | History |"));
    EXPECT_TRUE(has(all.out, "| cublaslt-lost-tail | absent | present | present | not tested | "
                             "regression in cublas 13.1.0 |"));
    EXPECT_TRUE(has(all.out,
                    "| cublasSgemv_v2: terms of each sum are lost at n=65, though n=64 is right | "
                    "absent | present | "
                    "present | absent | regression in cublas 13.1.0, gone in cublas 13.3.0 |"));

    const Finished old = culimit({"compare", "--faults", "13.1.0", "13.2.0", "--json"});
    EXPECT_EQ(old.code, 0);
    EXPECT_EQ(json::parse(old.out)["faults"][1]["history"], "old fault");
    EXPECT_EQ(culimit({"compare", "--faults", "13.0.0", "13.1.0"}).code, 1);
    EXPECT_EQ(culimit({"compare", "--faults", "13.1.0"}).code, 3);
}

TEST_F(Versions, AHuntAndTheReplayOfItsFindingsMakeOneTable) {
    environment["FAKE_BLAS"] = "planted";
    environment["FAKE_LIBRARY_VERSION"] = "20.1.0";
    culimit(
        {"hunt", "gemm", "--max-cases", "30", "--out", "hunt", device_flags[0], device_flags[1]});
    const std::size_t findings = report("hunt")["findings"].size();
    ASSERT_GT(findings, 0);
    for (const auto& [version, effect] : {std::pair("20.2.0", "planted"), {"20.3.0", ""}}) {
        environment["FAKE_LIBRARY_VERSION"] = version;
        environment["FAKE_BLAS"] = effect;
        culimit({"run", "hunt/findings.json", "--out", version, device_flags[0], device_flags[1]});
    }
    const json table =
        json::parse(culimit({"compare", "--faults", "hunt", "20.2.0", "20.3.0", "--json"}).out);
    EXPECT_EQ(table["faults"].size(), findings);
    for (const json& row : table["faults"]) {
        EXPECT_EQ(
            row["versions"],
            json::parse(
                R"({"cublas 20.1.0": "present", "cublas 20.2.0": "present", "cublas 20.3.0": "absent"})"));
    }
    const std::string title = report("hunt")["findings"][findings - 1]["title"];
    EXPECT_TRUE(has(in_bundle({"hunt", "--case", std::to_string(findings)}, "head -qn1 */repro.cu"),
                    title));
    EXPECT_EQ(in_bundle({"20.2.0", "--case", "1"}, "ls -d */"), "01-findings-1/\n");
    EXPECT_TRUE(has(culimit({"bundle", "hunt", "--case", "99"}).err, "--case 99: the hunt has"));
}

TEST_F(Versions, EachFaultHasAFilingOfItsOwnThatSaysWhichVersionsHaveIt) {
    run_on("13.1.0", "drop_tail");
    run_on("13.9.0", "");
    EXPECT_EQ(in_bundle({"13.1.0"}, "ls */*"),
              "02-s-plain/ISSUE.md\n02-s-plain/repro.cu\n02-s-plain/"
              "scenario.json\ncublaslt-lost-tail/ISSUE.md\n"
              "cublaslt-lost-tail/repro.cu\ncublaslt-lost-tail/scenario.json\n");
    const std::string issue =
        in_bundle({"13.1.0", "--case", "cublaslt-lost-tail", "--with", "13.9.0"}, "cat */ISSUE.md");
    for (const char* const part :
         {"# cublasLtMatmul: the end of each sum is dropped when k is split",
          "| cublasLt 13.1.0 | affected |", "| cublasLt 13.9.0 | not affected |",
          "Right at k = 11,520, and wrong at k = 11,528.", "blas::thin",
          "| Section | cublasLtMatmul() |", "To avoid it, pad k with zeros",
          "The bug did not show in cublasLt 13.9.0.", "6580689"}) {
        EXPECT_TRUE(has(issue, part));
    }
    EXPECT_FALSE(has(issue, "gemv"));
    EXPECT_TRUE(has(culimit({"bundle", "13.1.0", "--case", "cublaslt-lost-tale"}).err,
                    "did you mean 'cublaslt-lost-tail'"));
}

TEST_F(Versions, AWorkaroundIsASettingWithWhichTheSameSizesWereRight) {
    run_on(
        "20.1.0", "planted",
        R"({"probe": "gemm", "params": {"m": 16, "n": 8, "k": 72}, "sweep": {"type": ["f16", "f32"]}})");
    EXPECT_TRUE(has(in_bundle({"20.1.0"}, "cat */ISSUE.md"),
                    "At the same sizes, the call was right with type=f32."));
}

TEST_F(Versions, TheRunItsScenarioAndItsReproducerSeeTheSameNumbers) {
    run_on("13.1.0", "drop_tail");
    in_bundle({"13.1.0", "--case", "s/plain/n=65"}, "mv 01-* ../case");
    const json first = report("13.1.0")["cases"][3]["samples"][0];
    culimit({"run", "case/scenario.json", "--seed", "77", "--out", "again", device_flags[0],
             device_flags[1]});
    EXPECT_EQ(verdicts("again"), "pass:ok fail:wrong_result");
    EXPECT_EQ(report("again")["cases"][1]["samples"][0], first);
    ASSERT_NO_FATAL_FAILURE(compile_with(std::filesystem::path(stand_in_nvcc()).parent_path()));
    const Finished shown = run_reproducer();
    EXPECT_EQ(shown.code, 1);
    EXPECT_TRUE(
        has(shown.out,
            culimit::formatted("n = 64:\n  all right\nn = 65:\n  y[0] is {}, and should be {}\n",
                               first["actual_value"].get<std::string>(),
                               first["expected_value"].get<std::string>())));
    EXPECT_TRUE(has(run_cases(R"({"probe": "grid", "data_seed": "0x5"})").err,
                    "up to 16 hexadecimal digits"));
}

// A stand-in for pip, which says what it was asked for.
TEST_F(Versions, TheScriptFetchesAllOfOneVersionIntoANewFolder) {
    folder.write(
        "bin/python3",
        "#!/bin/sh\necho \"$@\" >>asked\ncase \"$*\" in *==9.9*) mkdir cuda-9.9; exit 1;; esac\n");
    const std::string fetch = "chmod +x bin/python3 && PATH=$PWD/bin:$PATH " +
                              std::filesystem::absolute("scripts/fetch-cuda").string();
    EXPECT_EQ(shell(fetch + " 12.6").out, "cuda-12.6\n");
    EXPECT_TRUE(has(folder.read("asked"),
                    "--target cuda-12.6 "
                    "cuda-toolkit[cublas,cusolver,cusparse,cufft,nvrtc,nvjitlink]==12.6.*\n"));
    EXPECT_EQ(shell(fetch + " newest there").out, "there\n");
    EXPECT_TRUE(
        has(folder.read("asked"),
            "--target there cuda-toolkit[cublas,cusolver,cusparse,cufft,nvrtc,nvjitlink]\n"));
    EXPECT_EQ(shell(fetch + " 9.9").code, 3);
    EXPECT_FALSE(folder.holds("cuda-9.9"));
    EXPECT_TRUE(has(shell(fetch + " 12.6 bin").err, "bin exists"));
    EXPECT_TRUE(has(shell(fetch + " '12; ls'").err, "is no version"));
}

TEST_F(Versions, EveryLibraryOfCuda12sWheelsIsFound) {
    shell("cd " + device_flags[1] +
          "/lib && for name in cublas cublasLt cusparse nvJitLink; do"
          " to=$OLDPWD/wheels/nvidia/$(echo ${name%Lt} | tr A-Z a-z)/lib; mkdir -p $to; cp "
          "lib$name.so.* $to; done");
    device_flags[1] = "wheels";
    EXPECT_EQ(run_cases(R"({"probe": "spmm", "params": {"m": 2, "n": 2, "k": 2}})").code, 0);
    EXPECT_TRUE(has(report()["environment"]["toolkit"]["components"]["nvJitLink"]["path"],
                    "nvidia/nvjitlink/lib"));
}

TEST_F(Versions, ALimitThatALibraryStatesIsNoFault) {
    const std::string saved =
        culimit::read_file("results/versions/13.5/report.json", culimit::kMiB);
    ASSERT_TRUE(has(saved, R"("verdict":"fail","outcome":"refused")"));
    EXPECT_FALSE(
        has(culimit({"compare", "--faults", std::filesystem::absolute("results/versions")}).out,
            "INSUFFICIENT_RESOURCES"));
}

TEST_F(Versions, AFailureInAReportOfAnEarlierReleaseGetsTodaysName) {
    run_on("12.6.4", "drop_tail", R"({"probe": "gemv", "params": {"m": 2, "n": 65}})");
    json saved = report("12.6.4");
    // With only the parameters that gemv had in format 1's first release.
    saved["cases"][0]["params"] = json::parse(
        R"({"api": "cublas", "type": "f32", "m": 65537, "n": 4, "trans": false, "lda": 65537,
                                                  "incx": 1, "incy": 32768, "alpha": 1, "beta": 0})");
    saved["cases"][0].update({{"outcome", "fault"}, {"error", "CUDA_ERROR_ILLEGAL_ADDRESS"}});
    folder.write("old/report.json", saved.dump());
    EXPECT_TRUE(has(culimit({"compare", "--faults", "old"}).out, "cublaslt-vector-illegal-access"));
    saved["cases"][0]["params"]["lda"] = "wide";
    folder.write("damaged/report.json", saved.dump());
    EXPECT_TRUE(
        has(culimit({"compare", "--faults", "damaged"}).out, "CUDA_ERROR_ILLEGAL_ADDRESS with"));
}

TEST_F(Versions, AFaultWhoseNameSuitsNoFolderGetsANumberedOne) {
    folder.write(
        "known.json",
        R"({"faults": [{"name": "..", "note": "It is lost.", "probe": "gemv", "outcome": "wrong_result"}]})");
    environment["FAKE_BLAS"] = "drop_tail";
    run_cases(R"({"probe": "gemv", "params": {"m": 2, "n": 65}})", {"--known", "known.json"});
    EXPECT_EQ(in_bundle({"run", "--case", ".."}, "ls */ISSUE.md"), "01-s-gemv-m-2-n-65/ISSUE.md\n");
}
