// The probes link and sm_storage.
#include "program.h"

namespace {

class Links : public ProgramTest {
protected:
    void SetUp() override { use_fake_driver(); }
};

} // namespace

TEST_F(Links, OneGpuCopiesToTheHostAndToASecondContext) {
    run_cases(
        R"({"probe": "link", "params": {"bytes": 4096, "passes": 3}, "sweep": {"to": ["host", "peers"]}})");
    EXPECT_EQ(verdicts(), "pass:ok pass:ok");
    const json cases = report()["cases"];
    EXPECT_EQ(cases[0]["checked"], 3 * 512);
    EXPECT_EQ(cases[0]["load"]["links"][0]["to"], "host");
    EXPECT_GT(cases[0]["load"]["links"][0]["in_gb_per_s"], 0);
    EXPECT_EQ(cases[1]["load"]["links"][0]["to"], "cuda:0");
}

TEST_F(Links, ACopyThatDropsBytesIsCaughtWithItsDirection) {
    environment["FAKE_BAD_WIDTH"] = "4096";
    environment["FAKE_WIDTH_ERROR"] = "-8";
    EXPECT_EQ(run_cases(R"({"probe": "link", "params": {"bytes": 4096}})").code, 1);
    const json found = report()["cases"][0];
    EXPECT_EQ(found["first_bad"], 511);
    EXPECT_EQ(found["samples"][0]["place"], "on the way to host in pass 1");
    EXPECT_EQ(report()["health"]["status"], "bad");
}

TEST_F(Links, EachPairOfGpusIsInTheMatrixAndEachTakesItsTurnAlone) {
    environment["FAKE_DEVICES"] = "3";
    const Finished run = run_cases(
        R"({"probe": "grid"}, {"name": "peers", "probe": "link", "params": {"to": "peers", "bytes": 4096, "passes": 2}},
           {"name": "after", "probe": "grid"})",
        {"--device", "all"});
    EXPECT_EQ(run.code, 0) << run.out << run.err;
    EXPECT_TRUE(has(run.out, "From \\ to  cuda:0"));
    EXPECT_TRUE(has(run.out, ": good, with 3 GPUs: 3 good"));
    EXPECT_FALSE(has(run.out, "tests only 1"));
    std::string pairs;
    const json fleet = json::parse(culimit({"fleet", "run", "--format", "json"}).out);
    for (const json& gpu : fleet["gpus"]) {
        for (const json& link : gpu["peer_links"]) {
            pairs += link["from"].get<std::string>().substr(5) +
                     link["to"].get<std::string>().substr(5) +
                     (link["direct"] == true ? "d " : " ");
        }
    }
    EXPECT_EQ(pairs, "01d 02 10d 12 20 21 ");
}

TEST_F(Links, ADeadGpuAndASlowOneAreEachBlamedAndTheRestAreNot) {
    use_machine("blackwell-node",
                R"({"each": {"2": {"peer_gb_per_s": 5}, "3": {"dead": true}}})"_json);
    const Finished run =
        run_cases(R"({"probe": "link", "params": {"to": "peers", "bytes": "1MiB", "passes": 10}})",
                  {"--device", "all"});
    EXPECT_TRUE(has(run.out, ": watch, with 4 GPUs: 2 watch, 2 good"));
    EXPECT_TRUE(
        has(run.out, "GPU-a2a2a2a2  copies between cuda:2 and cuda:0, cuda:1 ran at 5 GB/s"));
    EXPECT_TRUE(has(shell("cat run/gpu-a0*/output.txt").out,
                    "Its other peers were sound, so suspect cuda:3"));
}

TEST_F(Links, WrongCopiesStillCountOnceTheNodeHasMoreGpus) {
    const std::string peers =
        R"({"probe": "grid"}, {"probe": "link", "params": {"to": "peers", "bytes": 4096}})";
    use_machine("blackwell-node",
                R"({"gpus": 3, "each": {"2": {"spoils_peer_copies": true}}})"_json);
    EXPECT_EQ(run_cases(peers, {"--device", "all"}).code, 1);
    // Dated earlier, so that the order of the two runs is certain.
    EXPECT_EQ(
        shell(
            R"(mv run first && sed -i 's/"started": "[0-9]*/"started": "2000/' first/*/report.json)")
            .code,
        0);
    use_machine("blackwell-node");
    EXPECT_EQ(run_cases(peers, {"--device", "all"}).code, 0);
    const Finished fleet = culimit({"fleet", "first", "run"});
    EXPECT_EQ(fleet.code, 1);
    EXPECT_TRUE(has(fleet.out, "1 bad, 3 good"));
    EXPECT_TRUE(
        has(fleet.out, "GPU-a2a2a2a2  copies between cuda:2 and cuda:0, cuda:1 gave wrong"));
}

TEST_F(Links, AWrongWordNamesItsSm) {
    run_cases(R"({"probe": "sm_storage", "sweep": {"storage": ["shared", "registers"]}},
                 {"name": "word", "probe": "sm_storage", "params": {"storage": "registers"}, "inject": {"corrupt": "(device.multiprocessors - 2) * 256 * 120 + 5"}},
                 {"name": "tile", "probe": "burn", "params": {"m": 512, "n": 128, "k": 128, "engine": "own"}, "inject": {"corrupt": 400}})");
    EXPECT_EQ(verdicts(), "pass:ok pass:ok fail:wrong_result fail:wrong_result");
    const json cases = report()["cases"];
    EXPECT_EQ(cases[0]["load"]["multiprocessors"], 4);
    EXPECT_EQ(cases[2]["samples"][0]["sm"], 2);
    EXPECT_TRUE(has(cases[2]["reason"].get<std::string>(), "done on SM 2"));
    EXPECT_EQ(cases[3]["samples"][0]["sm"], 3);
}

TEST_F(Links, AnSmThatStoresNothingIsNeverAPass) {
    use_machine("plain", {{"multiprocessors", 2}});
    environment["FAKE_KERNEL"] = "hold_in";
    environment["FAKE_EFFECT"] = "drop_last_block";
    run_cases(R"({"probe": "sm_storage", "sweep": {"storage": ["shared", "registers"]}})");
    EXPECT_EQ(verdicts(), "fail:wrong_result fail:wrong_result");
}
