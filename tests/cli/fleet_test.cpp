// `culimit fleet`, on copies of a real H100's report of format 1.
#include "program.h"

#include "support/files.h"
#include "support/text.h"

#include <set>

namespace {

class Cluster : public ProgramTest {
protected:
    using Change = std::function<void(json& report)>;

    // Each GPU's rates differ from the stored ones by up to 2%.
    void add_gpu(int node, int gpu, const Change& change = {}) {
        json copy = stored_;
        const std::string uuid = culimit::formatted("GPU-{:04}{:04}", node, gpu);
        copy["environment"]["host"]["name"] = culimit::formatted("n{}", node);
        copy["environment"]["device"]["uuid"] = uuid;
        copy["telemetry"]["board"] = {{"vbios", "96.00.99"}};
        for (std::size_t at = 0; at < copy["cases"].size(); ++at) {
            slow_down(copy, at,
                      1 - 0.002 * static_cast<double>(
                                      (7 * static_cast<std::size_t>(node + 3 * gpu) + at) % 11));
        }
        if (change) {
            change(copy);
        }
        const std::string run = culimit::formatted("runs/n{}/gpu{}", node, gpu);
        std::filesystem::create_directories(folder.path() / run);
        folder.write(run + "/report.json", copy.dump());
    }

    void add_nodes(int nodes, int gpus) {
        for (int at = 0; at < nodes * gpus; ++at) {
            add_gpu(at / gpus, at % gpus);
        }
    }

    static void slow_down(json& report, std::size_t at, double factor) {
        json& load = report["cases"][at]["load"];
        for (const char* const key : {"tflop_per_s", "gb_per_s"}) {
            if (load.contains(key)) {
                load[key] = load[key].get<double>() * factor;
            }
        }
    }

    // Such as "GPU-00010002=bad n1=bad".
    std::string troubles(Words flags = {}) {
        flags.insert(flags.begin(), {"fleet", "runs", "--format", "json"});
        const json fleet = json::parse(culimit(flags).out);
        std::set<std::string> found;
        for (const auto& [list, key] : {std::pair("gpus", "uuid"), std::pair("nodes", "name")}) {
            for (const json& entry : fleet[list]) {
                EXPECT_EQ(entry["reasons"].empty(), entry["health"] == "good");
                if (entry["health"] != "good") {
                    found.insert(entry[key].get<std::string>() + "=" +
                                 entry["health"].get<std::string>());
                }
            }
        }
        return culimit::joined(found, " ");
    }

private:
    json stored_ =
        json::parse(culimit::read_file("tests/stored/format-1/h100-stress.json", culimit::kMiB));
};

} // namespace

TEST_F(Cluster, PlantedFaultsAreNamedAndNothingElse) {
    add_nodes(12, 8);
    const Finished sound = culimit({"fleet", "runs", "--gpus-per-node", "8"});
    EXPECT_EQ(sound.code, 0);
    EXPECT_EQ(sound.out, "\n96 GPUs on 12 nodes: 96 good\n");
    add_gpu(1, 2, [](json& report) { report["telemetry"]["remap_failed"] = true; });
    add_gpu(2, 0, [](json& report) {
        report["telemetry"]["xids"] = {{{"t_s", 9}, {"xid", 79}, {"deliberate", false}}};
    });
    add_gpu(3, 7, [](json& report) { slow_down(report, 4, 0.88); });
    add_gpu(4, 1, [](json& report) { report["telemetry"]["board"]["vbios"] = "96.00.01"; });
    for (int gpu = 0; gpu < 8; ++gpu) {
        add_gpu(5, gpu, [](json& report) { report["environment"]["driver"]["version"] = "570.1"; });
    }
    add_gpu(8, 5, [](json& report) {
        report["telemetry"]["power_limit_w"] = 500;
        slow_down(report, 6, 0.8);
    });
    add_gpu(9, 3, [](json& report) {
        report["telemetry"]["xids"] = {{{"t_s", 9}, {"xid", 31}, {"deliberate", false}}};
    });
    EXPECT_EQ(shell("rm -r runs/n6/gpu4 runs/n7/*").code, 0);
    EXPECT_EQ(troubles({"--gpus-per-node", "8"}),
              "GPU-00010002=bad GPU-00020000=bad GPU-00030007=watch GPU-00040001=watch "
              "GPU-00080005=watch n1=bad n2=bad n3=watch n4=watch n5=watch n6=bad n7=untested "
              "n8=watch");
    const Finished shown = culimit({"fleet", "runs"});
    EXPECT_EQ(shown.code, 1);
    EXPECT_LE(std::count(shown.out.begin(), shown.out.end(), '\n'), 24);
    EXPECT_LT(shown.out.find("Xid 79"), shown.out.find("% under the median"));
    for (const char* const words :
         {"1 GPU missing: it has 7, and most nodes have 8", "it gave no report",
          "driver 570.1, where 10 of 11",
          "a power limit of 500 W, where its peers have a power limit of 700 W"}) {
        EXPECT_TRUE(has(shown.out, words));
    }
}

TEST_F(Cluster, TheManualShowsWhatItPrints) {
    add_nodes(16, 8);
    add_gpu(3, 7, [](json& report) { slow_down(report, 4, 0.86); });
    add_gpu(9, 2, [](json& report) { report["telemetry"]["remap_failed"] = true; });
    EXPECT_EQ(shell("rm -r runs/n12/gpu4").code, 0);
    const std::string printed = culimit({"fleet", "runs", "--gpus-per-node", "8"}).out;
    EXPECT_TRUE(has(culimit::read_file("docs/accept.md", culimit::kMiB),
                    "$ culimit fleet runs --gpus-per-node 8\n" + printed + "```"));
}

TEST_F(Cluster, TenPercentSlowerInAnyOneLoadIsWatch) {
    for (int gpu = 0; gpu < 11; ++gpu) {
        add_gpu(0, gpu,
                [&](json& report) { slow_down(report, static_cast<std::size_t>(gpu), 0.885); });
        add_gpu(1, gpu,
                [&](json& report) { slow_down(report, static_cast<std::size_t>(gpu), 0.92); });
    }
    EXPECT_TRUE(has(culimit({"fleet", "runs"}).out, "11 watch, 11 good; 1 node to look at"));
}

TEST_F(Cluster, ADamagedReportIsNamedAndTheRestAreJudged) {
    add_nodes(2, 2);
    folder.write("runs/n1/gpu0/report.json", R"({"format": 1, "envi)");
    const Finished shown = culimit({"fleet", "runs", "--gpus-per-node", "2"});
    EXPECT_EQ(shown.code, 3);
    EXPECT_TRUE(has(shown.out, "runs/n1/gpu0/report.json: cannot use the report"));
    EXPECT_TRUE(has(shown.out, "3 good"));
    EXPECT_EQ(troubles({"--gpus-per-node", "2"}), "n1=untested");
    EXPECT_EQ(culimit({"fleet", "nowhere"}).code, 2);
}

TEST_F(Cluster, SeveralRunsOfOneGpuAreOneGpu) {
    add_nodes(2, 2);
    EXPECT_EQ(shell("cp -r runs/n0/gpu0 runs/n0/again").code, 0);
    EXPECT_TRUE(has(culimit({"fleet", "runs", "runs/n1"}).out, "4 GPUs on 2 nodes: 4 good"));
}

TEST_F(Cluster, ARetestGivesASlowGpuNoMoreVotes) {
    add_gpu(0, 0);
    add_gpu(0, 1, [](json& report) { slow_down(report, 4, 0.88); });
    EXPECT_EQ(shell("cd runs/n0 && cp -r gpu1 again && cp -r gpu1 third").code, 0);
    EXPECT_EQ(troubles(), "GPU-00000001=watch n0=watch");
}

TEST_F(Cluster, RunsAreFoundAtAnyDepthAndBelowOtherRuns) {
    add_nodes(2, 1);
    add_gpu(1, 1, [](json& report) { report["telemetry"]["remap_failed"] = true; });
    EXPECT_EQ(shell("cd runs && mkdir -p n1/gpu0/a/.b code && mv n1/gpu1 n1/gpu0/a/.b && "
                    "ln -s .. n1/round && mv n0/gpu0/report.json . && rm -r n0")
                  .code,
              0);
    EXPECT_EQ(troubles({"--gpus-per-node", "1"}), "GPU-00010001=bad n1=bad");
}

TEST_F(Cluster, ANodeWithNoReportIsMissedInADeeperJobTooAndALinkIsNoNode) {
    add_nodes(2, 1);
    EXPECT_EQ(shell("cd runs && mkdir job && mv n0 n1 job && ln -s job latest").code, 0);
    EXPECT_EQ(troubles(), "");
    EXPECT_EQ(shell("cd runs/job && mkdir n2 && touch n0.exit n1.exit").code, 0);
    EXPECT_EQ(troubles(), "n2=untested");
}

TEST_F(Cluster, TheLatestRunSaysWhichGpusExist) {
    const auto run_of = [](int visible, const char* started) {
        return [=](json& report) {
            report["environment"]["visible_gpus"] = visible;
            report["options"]["all_devices"] = true;
            report["started"] = started;
        };
    };
    add_gpu(0, 0, run_of(2, "2027-01-01T00:00:00Z"));
    add_gpu(0, 1, run_of(2, "2027-01-01T00:00:00Z"));
    EXPECT_EQ(shell("mkdir runs/n0/first && mv runs/n0/gpu* runs/n0/first").code, 0);
    add_gpu(0, 0, run_of(1, "2027-01-02T00:00:00Z"));
    EXPECT_EQ(troubles(), "GPU-00000001=untested n0=bad");
    EXPECT_TRUE(
        has(culimit({"fleet", "runs"}).out, "its latest run saw 1 GPU, and an earlier one 2"));
    // The card is replaced.
    add_gpu(0, 0, run_of(2, "2027-01-03T00:00:00Z"));
    add_gpu(0, 2, run_of(2, "2027-01-03T00:00:00Z"));
    EXPECT_EQ(troubles({"--gpus-per-node", "2"}), "");
    EXPECT_EQ(troubles({"--gpus-per-node", "3"}), "n0=bad");
}

TEST_F(Cluster, ARetestOfOneGpuByItsVariableHidesNoOther) {
    for (const int gpu : {0, 1}) {
        add_gpu(0, gpu, [](json& report) { report["environment"]["visible_gpus"] = 2; });
    }
    EXPECT_EQ(shell("mv runs/n0/gpu0 runs/n0/first").code, 0);
    add_gpu(0, 0, [](json& report) {
        report["environment"]["visible_gpus"] = 1;
        report["environment"]["variables"]["CUDA_VISIBLE_DEVICES"] = "0";
        report["started"] = "2026-12-27T00:00:00Z";
    });
    EXPECT_EQ(troubles({"--gpus-per-node", "2"}), "");
}

TEST_F(Cluster, AReportThatIsMonthsOlderThanTheRestIsNoEvidence) {
    add_nodes(3, 1);
    add_gpu(1, 0, [](json& report) { report["started"] = "2026-09-01T00:00:00Z"; });
    EXPECT_EQ(troubles(), "GPU-00010000=untested n1=untested");
    EXPECT_TRUE(has(culimit({"fleet", "runs"}).out, "n1/gpu0/report.json, is 116 days older"));
}

TEST_F(Cluster, ABaselineOfAnotherModelIsNoComparison) {
    add_gpu(0, 0, [](json& report) { report["environment"]["device"]["name"] = "Other"; });
    const Finished shown =
        culimit({"fleet", "runs", "--baseline",
                 std::filesystem::absolute("tests/stored/format-1/h100-stress.json")});
    EXPECT_EQ(shown.code, 3);
    EXPECT_TRUE(has(shown.out, "the baseline is of another model"));
}

TEST_F(Cluster, AReportThatIsTooLargeIsNamedWithoutBeingRead) {
    add_nodes(2, 1);
    const Finished shown =
        shell("truncate -s 3G runs/n1/gpu0/report.json && ulimit -v 2000000 && " + culimit_path() +
              " fleet runs");
    EXPECT_EQ(shown.code, 3);
    EXPECT_TRUE(has(shown.out, "runs/n1/gpu0/report.json: larger than the limit of 2 GiB"));
    EXPECT_TRUE(has(shown.out, "1 good"));
}

TEST_F(Cluster, ANameThatIsNotUtf8IsEscaped) {
    add_nodes(1, 1);
    folder.write("runs/n\xe9/gpu\xe9/report.json", "");
    std::filesystem::create_directory(folder.path() / "runs/m\xe9");
    for (const char* const format : {"terminal", "markdown", "html", "json", "prometheus"}) {
        const std::string out = culimit({"fleet", "runs", "--format", format}).out;
        EXPECT_TRUE(has(out, "\\xe9")) << format;
        EXPECT_FALSE(has(out, "\xe9")) << format;
    }
}

TEST_F(Cluster, ANodesNameStaysTextInEveryFormat) {
    add_nodes(2, 2);
    add_gpu(2, 0, [](json& report) {
        report["environment"]["host"]["name"] = "<i>\"a\\\n";
        slow_down(report, 2, 0.5);
    });
    const std::string page = culimit({"fleet", "runs", "--format", "html"}).out;
    EXPECT_FALSE(has(page, "<i>"));
    EXPECT_TRUE(has(
        page, R"(<b class="watch" title="GPU-00020000: watch; burn-in/steady/type=f32 ran at)"));
    EXPECT_TRUE(has(page, R"(<rect class="watch")"));
    EXPECT_TRUE(has(culimit({"fleet", "runs", "--format", "markdown"}).out, "| ` <i>"));
    const std::string metrics = culimit({"fleet", "runs", "--format", "prometheus"}).out;
    EXPECT_TRUE(has(metrics, "# TYPE culimit_gpu_health gauge\n"));
    EXPECT_TRUE(has(metrics, "\nculimit_node_health{node=\"n0\"} 0\n"));
    EXPECT_TRUE(has(metrics, R"(culimit_gpu_health{node="<i>\"a\\\\)"));
}

TEST_F(Cluster, TwoSoundNodesCompareAsEqualAndReportTakesThemAll) {
    add_nodes(2, 2);
    EXPECT_EQ(shell("cd runs/n1 && mv gpu0 a && mv gpu1 b").code, 0);
    const Finished compared = culimit({"compare", "runs/n0", "runs/n1"});
    EXPECT_EQ(compared.code, 0) << compared.out;
    EXPECT_TRUE(has(culimit({"report", "runs"}).out, "4 of 4 runs passed"));
    EXPECT_TRUE(has(culimit({"report", "runs", "--format", "html"}).out, "<td>n1/b</td>"));
    folder.write("all.xml", culimit({"report", "runs", "--format", "junit"}).out);
    EXPECT_EQ(
        shell("xmllint --xpath 'concat(/testsuites/@tests, \" \", count(//testsuite))' all.xml")
            .out,
        "44 4\n");
}
