#include "program.h"

using Bundle = ProgramTest;

TEST_F(Bundle, AThousandFailuresGiveOneReproducerAndAnInjectedOneNone) {
    use_fake_driver();
    environment["FAKE_KERNEL"] = "vector_add";
    environment["FAKE_EFFECT"] = "do_nothing";
    run_cases(
        R"({"name": "many", "probe": "vector_add", "sweep": {"elements": {"from": 1, "to": 1000}}},
                 {"name": "crash", "probe": "grid", "inject": "crash"})");
    EXPECT_EQ(culimit({"bundle", "run", "--out", "b.zip"}).code, 0);
    EXPECT_EQ(shell("unzip -q b.zip -d b && unzip -Z1 b.zip").out,
              "README.md\nreport.json\n01-s-many/ISSUE.md\n01-s-many/scenario.json\n01-s-many/"
              "kernels.fatbin\n"
              "01-s-many/repro.cu\n02-s-crash/ISSUE.md\n02-s-crash/scenario.json\n02-s-crash/"
              "backtrace.txt\nCARD.md\nrun.log\n");
    const std::string issue = folder.read("b/01-s-many/ISSUE.md");
    EXPECT_FALSE(has(issue, "s/crash"));
    for (const char* const part : {"1,000 cases went wrong in this way", "driver 999.1.2",
                                   "is untried", "nvidia-bug-report.sh"}) {
        EXPECT_TRUE(has(issue, part));
    }
    EXPECT_TRUE(has(folder.read("b/02-s-crash/backtrace.txt"), "abort"));
    EXPECT_EQ(report("b")["summary"]["fail"], 1001);
    culimit({"run", "b/01-s-many/scenario.json", "--toolkit", "embedded", "--out", "again"});
    EXPECT_EQ(verdicts("again"), "fail:wrong_result");
    EXPECT_TRUE(has(culimit({"bundle", "run", "--out", "b.zip"}).err, "never overwritten"));
}

TEST_F(Bundle, NoFileTellsWhoseMachineItWasUnlessAskedTo) {
    use_fake_driver();
    environment["CUDA_CACHE_PATH"] = "/home/someone7/cache:/scratch/someone7";
    run_cases(R"({"name": "x", "probe": "grid", "inject": "crash"})", {"--device", "GPU-a0a0a0a0"});
    json saved = report();
    saved["environment"]["host"]["name"] = "node42.example.org";
    folder.write("run/report.json", saved.dump());
    folder.write("run/run.log", folder.read("run/run.log") + "a line from node42\n");
    culimit({"bundle", "run", "--out", "clean.zip"});
    culimit({"bundle", "run", "--out", "whole.zip", "--keep-identity"});
    const std::string clean = shell("unzip -p clean.zip").out;
    const std::string whole = shell("unzip -p whole.zip").out;
    for (const char* const secret : {"someone7", "node42", "example.org", "a0a0"}) {
        EXPECT_FALSE(has(clean, secret));
        EXPECT_TRUE(has(whole, secret));
    }
}

TEST_F(Bundle, APassingRunNeedsACaseNamed) {
    run_cases(R"({"name": "x", "probe": "grid"})");
    EXPECT_EQ(culimit({"bundle", "run"}).code, 2);
    EXPECT_EQ(culimit({"bundle", "run", "--case", "s/x"}).code, 0);
}

TEST_F(Bundle, ItHoldsNoOtherCasesCodeAndNoUnknownVariable) {
    environment["CUDA_LICENCE_TOKEN"] = "hunter2-and-more";
    environment["CUDA_MODULE_LOADING"] = "EAGER";
    folder.write("filed.py",
                 "import os\ndef f(y): raise ValueError(os.environ['CUDA_LICENCE_TOKEN'])\n");
    folder.write("other.py",
                 "def f(y):\n    print('PRINTED')\n    raise ValueError  # PROPRIETARY\n");
    const auto calling = [](const std::string& name) {
        return R"({"name": ")" + name + R"(", "probe": "call", "params": {"python": ")" + name +
               R"(.py", "function": "f", "args": [{"buffer": "f32", "count": 1, "check": "written"}]}})";
    };
    run_cases(calling("other") + "," + calling("filed") + R"(, {"name": "own", "probe": "grid"})",
              {"--python", test_python()});
    for (const Words& flags : {Words{}, Words{"--keep-identity"}}) {
        shell("rm -rf b b.zip");
        Words command{"bundle", "run", "--case", "s/filed", "--out", "b.zip"};
        command.insert(command.end(), flags.begin(), flags.end());
        EXPECT_EQ(culimit(command).code, 0);
        const std::string all = shell("unzip -q b.zip -d b && unzip -p b.zip").out;
        for (const char* const secret : {"PROPRIETARY", "PRINTED", "hunter2"}) {
            EXPECT_FALSE(has(all, secret));
        }
        EXPECT_EQ(report("b")["environment"]["variables"]["CUDA_MODULE_LOADING"], "EAGER");
        EXPECT_EQ(verdicts("b"), "fail:refused pass:ok");
    }
    EXPECT_EQ(culimit({"bundle", "b", "--out", "again.zip"}).code, 0);
}
