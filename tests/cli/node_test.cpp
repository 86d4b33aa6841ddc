// Accepting a node: its order, its records, its summary, and the return of a card.
#include "program.h"

#include "support/text.h"

namespace {

class Node : public ProgramTest {
protected:
    void SetUp() override { use_fake_driver(); }

    Finished info(const Words& flags = {}) {
        Words words{"info", "--toolkit", build_folder() / "fake-toolkit"};
        words.insert(words.end(), flags.begin(), flags.end());
        return culimit(words);
    }

    void add_port(int adapter, const std::string& board, const std::string& state, int gbit_per_s) {
        const std::string path = culimit::formatted("sys/class/infiniband/mlx5_{}/", adapter);
        folder.write(path + "board_id", board + "\n");
        folder.write(path + "ports/1/link_layer",
                     board == "ethernet" ? "Ethernet\n" : "InfiniBand\n");
        folder.write(path + "ports/1/state", state + "\n");
        folder.write(path + "ports/1/rate", culimit::formatted("{} Gb/sec (4X NDR)\n", gbit_per_s));
    }

    void log_xid(int gpu, int xid) {
        folder.write("kernel.log",
                     culimit::formatted(
                         "[ 5.1] NVRM: Xid (PCI:0000:{:02x}:00): {}, pid=7, name=their_job, text\n",
                         gpu, xid));
        environment["CULIMIT_KERNEL_LOG"] = folder.path() / "kernel.log";
    }

    const std::string one_launch = R"({"probe": "grid"})";
};

} // namespace

TEST_F(Node, ASpecFromAGoodNodeIsMetByItAndEachShortfallIsBad) {
    use_machine("bridged-pair");
    ASSERT_EQ(info({"--write-spec", "spec.json"}).code, 0);
    EXPECT_EQ(info({"--write-spec", "spec.json"}).code, 2);
    EXPECT_EQ(run_cases(one_launch, {"--device", "all", "--spec", "spec.json"}).code, 0);

    for (const auto& [ordered, reason] : std::initializer_list<std::pair<const char*, const char*>>{
             {R"({"gpus": 3})", "it has 2, and must have 3"},
             {R"({"model": "H200"})", "and 'H200' was ordered"},
             {R"({"memory": "141 GB"})", "asks for 134,468 MiB of memory"},
             {R"({"multiprocessors": 133})", "asks for 133 SMs"},
             {R"({"power_limit_w": 701})", "asks for a power limit of 701 W"},
             {R"({"pcie": {"generation": 6}})", "asks for PCIe gen 6"},
             {R"({"nvlinks": 18})", "it has 12 active NVLinks"},
             {R"({"infiniband": {"ports": 1}})", "it has 0 active InfiniBand ports"}}) {
        folder.write("more.json", ordered);
        const Finished fleet = culimit({"fleet", "run", "--spec", "more.json"});
        EXPECT_EQ(fleet.code, 1);
        EXPECT_TRUE(has(fleet.out, "  bad "));
        EXPECT_TRUE(has(fleet.out, reason));
    }

    use_machine("bridged-pair", R"({"each": {"1": {"ecc": false, "best_pcie_width": 8}}})"_json);
    const Finished short_of_it = info({"--spec", "spec.json"});
    EXPECT_EQ(short_of_it.code, 1);
    EXPECT_TRUE(
        has(short_of_it.out, "it has ECC off, and the spec asks for ECC on; it has PCIe x8"));
    EXPECT_TRUE(has(short_of_it.out, "1 bad, 1 good"));
    EXPECT_EQ(info({"--write-spec", "other.json"}).code, 3);
    EXPECT_FALSE(folder.holds("other.json"));
}

TEST_F(Node, ASpecReplacesGuessesAndWhatCannotBeReadDoesNotMeetIt) {
    use_machine("bridged-pair",
                R"({"each": {"1": {"power_limit_w": 250, "active_nvlinks": 6}}})"_json);
    EXPECT_EQ(info({"--strict"}).code, 1);
    folder.write("spec.json", R"({"power_limit_w": 250, "nvlinks": 6, "model": "h100\u00a0PCIe"})");
    EXPECT_EQ(info({"--spec", "spec.json"}).code, 0);

    use_machine("plain", {{"power_limit_w", nullptr}});
    folder.write("spec.json", R"({"power_limit_w": 250})");
    EXPECT_EQ(run_cases(one_launch, {"--spec", "spec.json"}).code, 3);
    EXPECT_TRUE(has(report()["health"]["reasons"].dump(), "against the spec's power_limit_w"));

    folder.write("spec.json", R"({"gpus": 2})");
    EXPECT_EQ(run_cases(one_launch, {"--spec", "spec.json", "--resume"}).code, 1);
}

TEST_F(Node, InfoJudgesByRecordsAndOpensNoContext) {
    // No context can be made on a GPU that is dead.
    use_machine("plain",
                R"({"gpus": 2, "dead": true, "memory_temperature_c": 55, "fan_percent": 31})"_json);
    for (int adapter = 0; adapter < 5; ++adapter) {
        add_port(adapter, "compute", adapter == 3 ? "1: DOWN" : "4: ACTIVE",
                 adapter == 4 ? 200 : 400);
    }
    add_port(5, "spare", "1: DOWN", 10);
    add_port(6, "storage", "4: ACTIVE", 100);
    add_port(7, "ethernet", "1: DOWN", 10);
    log_xid(1, 48);
    const Finished shown = info({"--node", "rack7"});
    EXPECT_EQ(shown.code, 0);
    EXPECT_TRUE(has(shown.out, "GPU-a0a0a0a0  good    40 C  55 C    31%"));
    EXPECT_TRUE(has(shown.out, "GPU-a1a1a1a1-a1a1-a1a1-a1a1-a1a1a1a1a1a1  Xid 48 (a double-bit ECC "
                               "error) is once in the kernel log"));
    EXPECT_TRUE(has(shown.out, "InfiniBand mlx5_3/1 is down; InfiniBand mlx5_4/1 (200 Gb/s) is "
                               "slower than the ports like it\n"));
    EXPECT_TRUE(
        has(shown.out, "Node rack7: watch, with 2 GPUs: 1 watch, 1 good; not covered: any test\n"));
    EXPECT_FALSE(has(shown.out, "their_job"));

    log_xid(9, 79);
    EXPECT_TRUE(has(json::parse(info({"--json"}).out)["health"]["reasons"].dump(),
                    "for 0000:09:00, which CUDA does not show, Xid 79"));
    environment["CULIMIT_KERNEL_LOG"] = "absent.log";
    EXPECT_TRUE(has(info().out, "not covered: any test, the kernel log\n"));
}

TEST_F(Node, ACardWithNoFailedCaseCanBeReturned) {
    use_machine("plain", {{"remap_failed", true}, {"uncorrected_rows", 3}});
    log_xid(0, 64);
    EXPECT_EQ(run_cases(one_launch, {"--node", "rack7"}).code, 1);
    EXPECT_TRUE(has(folder.read("run/report.html"),
                    "<title>Fake GPU 0 in rack7: The card is bad; of its cases, 1 passed</title>"));
    EXPECT_TRUE(has(culimit({"bundle", "run"}).out, "This bundle holds the card's identity"));
    const std::string text =
        culimit::replaced(shell("unzip -p run/bundle.zip CARD.md").out, "\\", "");
    for (const char* const part :
         {"1654321000", "692-FAKE-0200", "GPU-a0a0a0a0-a0a0", "| remap_failed | yes |",
          "| rows_remapped_uncorrected | 3 | 0 |", "| 64 | before the run: once"}) {
        EXPECT_TRUE(has(text, part));
    }
    EXPECT_FALSE(has(shell("unzip -p run/bundle.zip").out, "rack7"));

    EXPECT_EQ(culimit({"bundle", "run", "--case", "s/grid", "--out", "case.zip"}).code, 0);
    EXPECT_FALSE(has(shell("unzip -p case.zip").out, "1654321000"));
}

TEST_F(Node, TheReturnOfACardSaysHowToRepeatItsFailingTest) {
    use_machine("plain", {{"weak_sm", 1}});
    run_cases(R"({"name": "vote", "probe": "consensus", "params": {"steps": 1, "burn": 0}})");
    EXPECT_EQ(culimit({"bundle", "run"}).code, 0);
    const std::string text = shell("unzip -q run/bundle.zip && cat CARD.md").out;
    EXPECT_TRUE(has(text, "SM 1 disagreed with the rest in f64"));
    EXPECT_TRUE(has(text, "culimit run scenario.json"));
    EXPECT_EQ(
        culimit({"run", "01-s-vote/scenario.json", "--toolkit", "embedded", "--out", "again"}).code,
        1);
}

TEST_F(Node, HasOneScreenAndOnePageAndTakesItsDuration) {
    use_machine(
        "plain",
        R"({"gpus": 3, "each": {"1": {"remap_failed": true, "remap_pending": true}}})"_json);
    const Finished run = run_cases(
        R"({"probe": "memory", "params": {"bytes": 4096, "hold": 0, "duration": "2h"}},
           {"probe": "link", "params": {"bytes": 4096, "duration": "1h"}})",
        {"--device", "all", "--duration", "50ms", "--node", "<b>"});
    EXPECT_EQ(run.code, 1);
    EXPECT_LE(std::ranges::count(run.out, '\n'), 15) << run.out;
    ASSERT_TRUE(has(run.out, "GPU-a1a1a1a1  cuda:1  Fake GPU 1  bad"));
    EXPECT_LT(run.out.find("GPU-a0a0a0a0  cuda:0  Fake GPU 0  good"),
              run.out.find("GPU-a1a1a1a1  cuda:1  Fake GPU 1  bad"));
    EXPECT_TRUE(has(run.out, "Node <b>: bad, with 3 GPUs: 1 bad, 2 good"));

    const std::string bad = "gpu-a1a1a1a1-a1a1-a1a1-a1a1-a1a1a1a1a1a1-embedded";
    // The three take their turns on the links.
    const json cases = report("run/" + bad)["cases"];
    EXPECT_EQ(cases[0]["params"]["duration"], 0.02);
    EXPECT_EQ(cases[1]["params"]["duration"], 0.01);
    EXPECT_TRUE(has(folder.read("run/" + bad + "/output.txt"), "Health: bad"));
    const std::string page = folder.read("run/node.html");
    EXPECT_TRUE(has(page, "<a href=\"" + bad + "/report.html\">GPU-a1a1a1a1</a>"));
    EXPECT_TRUE(has(page, "stays in use, and 1 more</summary>"));
    EXPECT_FALSE(has(page, "Node <b>"));
}
