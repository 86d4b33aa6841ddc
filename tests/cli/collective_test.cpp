// The probe collective, on one GPU, on a node, and across nodes.
#include "program.h"

#include "support/text.h"

#include <csignal>

namespace {

class Collectives : public ProgramTest {
protected:
    void SetUp() override { use_fake_driver(); }

    static std::string small(const std::string& name, const std::string& more_params = "",
                             const std::string& more = "") {
        return culimit::formatted(
            R"({{"name": "{}", "probe": "collective", "params": {{"elements": 1001{}}}{}}})", name,
            more_params, more);
    }

    json report_of_gpu(int number) {
        return report(culimit::glob_in(folder.path(), culimit::formatted("run/gpu-a{}*", number))
                          .at(0)
                          .lexically_relative(folder.path()));
    }

    // Each node is a machine with one GPU of its own, and runs s.json into runs/NODE/`meeting`.
    pid_t start_node(int number, const std::string& nodes, const std::string& meeting,
                     const json& changes = json::object()) {
        const std::string name = culimit::formatted("n{}", number);
        json machine = machine_named("plain");
        machine.update(changes);
        folder.write(name + ".machine", machine.dump());
        environment["FAKE_MACHINE"] = folder.path() / (name + ".machine");
        return start({"run", "s.json", "--device", "all", "--toolkit", "embedded", "--timeout",
                      "6s", "--node", name, "--nodes", nodes, "--meet", meeting, "--out",
                      culimit::formatted("runs/{}/{}", name, meeting)});
    }

    // Such as "n1:watch n2:good", the worst first.
    std::string nodes_of_fleet() {
        fleet = json::parse(culimit({"fleet", "runs", "--format", "json"}).out);
        Words nodes;
        for (const json& node : fleet["nodes"]) {
            nodes.push_back(node["name"].get<std::string>() + ":" +
                            node["health"].get<std::string>());
        }
        return culimit::joined(nodes, " ");
    }

    json fleet;
};

} // namespace

TEST_F(Collectives, EveryOperationIsRightWithRanksThatShareAGpu) {
    const Finished run =
        run_cases(small("all", R"(, "ranks": 3)", R"(, "sweep": {"type": ["u8", "bf16"],
        "op": ["all_reduce", "all_gather", "reduce_scatter", "broadcast", "all_to_all"]})"));
    EXPECT_EQ(run.code, 0) << run.out << run.err;
    const json whole = report();
    EXPECT_EQ(whole["summary"]["pass"], 10);
    const std::vector<int> received{1001, 1002, 334, 1001, 1002};
    const std::vector<double> bus_factors{4.0 / 3, 2.0 / 3, 2.0 / 3, 1, 2.0 / 3};
    for (std::size_t at = 0; at < received.size(); ++at) {
        const json& one = whole["cases"][at];
        const json& figures = one["load"]["collective"];
        EXPECT_EQ(one["checked"], 3 * 3 * received[at]) << one["id"];
        EXPECT_NEAR(figures["bus_gb_per_s"].get<double>() /
                        figures["algorithm_gb_per_s"].get<double>(),
                    bus_factors[at], 1e-4);
    }
    EXPECT_NEAR(whole["cases"][0]["load"]["collective"]["algorithm_gb_per_s"].get<double>(), 100,
                0.1);
    EXPECT_EQ(whole["cases"][0]["details"]["nccl"], "2.99.1");
    // The first worker, and each rank once.
    EXPECT_EQ(shell("grep -c 'worker .* started' run/run.log").out, "5\n");
}

TEST_F(Collectives, AWrongElementNamesItsReceiverAndItsSenderAndADeadRankItself) {
    run_cases(
        small("wrong", R"(, "ranks": 2, "op": "all_to_all")", R"(, "inject": {"corrupt": 7})") +
        "," + small("dead", R"(, "ranks": 2)", R"(, "inject": "crash")") + "," +
        small("after", R"(, "ranks": 2)"));
    EXPECT_EQ(verdicts(), "fail:wrong_result fail:crash pass:ok");
    const json cases = report()["cases"];
    EXPECT_EQ(cases[0]["first_bad"], 7);
    EXPECT_TRUE(has(cases[0]["reason"], "on rank 1, 1 element"));
    EXPECT_EQ(cases[0]["samples"][0]["place"], "from rank 0 in call 1");
    EXPECT_TRUE(has(cases[1]["reason"], "rank 1 on this GPU: the worker died of SIGABRT"));
}

TEST_F(Collectives, WithNoNcclOrNoSecondGpuItIsASkipThatSaysSo) {
    folder.write("toolkit/lib/libnccl.so.2", "");
    std::filesystem::copy(build_folder() / "fake-toolkit/lib/libcublasLt.so.12",
                          folder.path() / "toolkit/lib");
    device_flags = {"--toolkit", "toolkit"};
    EXPECT_EQ(run_cases(small("shared", R"(, "ranks": 2)") + "," + small("alone")).code, 3);
    const json cases = report()["cases"];
    EXPECT_EQ(cases[0]["skip"], "no_library");
    EXPECT_TRUE(has(cases[0]["reason"], "there is no NCCL"));
    EXPECT_TRUE(has(cases[1]["reason"], "needs several GPUs"));
}

TEST_F(Collectives, EachGpuOfANodeIsARankAlsoBetweenTurnsOnTheLinks) {
    environment["FAKE_DEVICES"] = "3";
    const Finished run =
        run_cases(R"({"probe": "link", "params": {"to": "peers", "bytes": 4096}},)" + small("all") +
                      "," + small("two", R"(, "ranks": 2)") +
                      R"(, {"name": "again", "probe": "link", "params": {"bytes": 4096}})",
                  {"--device", "all"});
    EXPECT_EQ(run.code, 0) << run.out << run.err;
    EXPECT_TRUE(has(run.out, "s/all  3 "));
    EXPECT_EQ(report_of_gpu(1)["cases"][2]["verdict"], "pass");
    EXPECT_EQ(report_of_gpu(2)["cases"][2]["verdict"], "skip");
    EXPECT_EQ(shell("ls -A run | grep -v ^gpu-").out, "node.html\n");
}

TEST_F(Collectives, ARankThatHangsIsNamedAndTheOthersGoOn) {
    environment["FAKE_DEVICES"] = "2";
    EXPECT_EQ(run_cases(small("stuck", "", R"(, "inject": "hang", "timeout": "2s")") +
                            R"(, {"probe": "grid"})",
                        {"--device", "all"})
                  .code,
              1);
    for (const int gpu : {0, 1}) {
        const json cases = report_of_gpu(gpu)["cases"];
        EXPECT_EQ(cases[0]["verdict"], gpu == 1 ? "fail" : "error");
        EXPECT_TRUE(has(cases[0]["reason"], "rank 1 on GPU-a1a1a1a1 fell behind"));
        EXPECT_EQ(cases[1]["verdict"], "pass");
    }
}

TEST_F(Collectives, ANodeThatNeverComesOrIsKilledIsNamed) {
    command_for(small("long", R"(, "duration": "1m")"));
    const pid_t waiting = start_node(1, "n1,n9", "absent");
    const pid_t survivor = start_node(2, "n2,n3", "killed");
    const pid_t killed = start_node(3, "n2,n3", "killed");
    ASSERT_TRUE(eventually(
        [&] { return !culimit::glob_in(folder.path(), "nccl-*-*[0-9][0-9]-1").empty(); }));
    kill(killed, SIGKILL);
    finish(killed);
    const Finished lonely = finish(waiting);
    EXPECT_EQ(lonely.code, 3);
    EXPECT_TRUE(has(lonely.out, "n9 never arrived: its run did not start within 3 s"));
    EXPECT_TRUE(has(finish(survivor).out, "GPU-a0a0a0a0 of n3 has shown no sign of life for 3 s"));
    EXPECT_EQ(nodes_of_fleet(), "n1:untested n2:untested n3:untested");
    EXPECT_FALSE(has(fleet["nodes"][1]["reasons"].dump(), "no sign of life"));
    EXPECT_TRUE(has(fleet["nodes"][2]["reasons"].dump(), "no sign of life"));
    EXPECT_TRUE(has(finish(start_node(1, "n1,n9", "absent")).err, "name a new folder"));
    EXPECT_TRUE(has(finish(start_node(4, "n1,n9", "other")).err, "'n4', is not among them"));
}

TEST_F(Collectives, PairsFindTheNodeThatIsSlowAndTheOneThatIsWrong) {
    command_for(small("pair", R"(, "duration": "1s")"));
    const std::map<int, json> defects{{2, {{"nccl_gb_per_s", 40}}},
                                      {5, {{"nccl_defect", "loses_tail"}}}};
    std::vector<pid_t> runs;
    for (int first = 0; first < 6; ++first) {
        const int second = (first + 1) % 6;
        for (const int node : {first, second}) {
            runs.push_back(start_node(node, culimit::formatted("n{},n{}", first, second),
                                      culimit::formatted("pair{}", first),
                                      defects.contains(node) ? defects.at(node) : json::object()));
        }
    }
    for (const pid_t run : runs) {
        finish(run);
    }
    EXPECT_EQ(nodes_of_fleet(), "n5:bad n2:watch n0:good n1:good n3:good n4:good") << fleet.dump(1);
    EXPECT_TRUE(has(fleet["nodes"][1]["reasons"].dump(),
                    "on n1 and n2 had a bus bandwidth of 40 GB/s, where others have 100 GB/s"));
}
