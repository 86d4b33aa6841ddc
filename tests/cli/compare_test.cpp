#include "program.h"

#include "support/text.h"

namespace {

class Compare : public ProgramTest {
protected:
    void SetUp() override {
        use_fake_driver();
        run_cases(
            R"({"name": "a", "probe": "grid"}, {"name": "b", "probe": "vector_add", "params": {"elements": 100}},
                     {"name": "limit", "probe": "grid", "search": {"grid_y": {"from": 65000, "to": 66000}}})");
        base = report();
        time_of_b(base, 9, 10, 11);
    }

    static void time_of_b(json& run, double least, double median, double most) {
        run["cases"][1]["timing"].update(
            {{"min_ms", least}, {"median_ms", median}, {"max_ms", most}});
    }

    // Saves the base run under a name, changed by `edit`.
    void save(
        const std::string& name, const std::function<void(json&)>& edit = [](json&) {}) {
        json run = base;
        edit(run);
        folder.write(name + "/report.json", recounted(run));
    }

    static std::function<void(json&)> with_verdict(const char* verdict) {
        return [=](json& run) { run["cases"][0]["verdict"] = verdict; };
    }

    Finished against_base(const std::function<void(json&)>& edit, Words flags = {}) {
        save("old");
        save("new", edit);
        flags.insert(flags.begin(), {"compare", "old", "new/report.json"});
        return culimit(flags);
    }

    json base;
};

} // namespace

TEST_F(Compare, AnythingButAPassAfterAPassIsARegression) {
    EXPECT_EQ(against_base([](json&) {}).code, 0);
    for (const char* const verdict : {"fail", "known", "skip", "error"}) {
        const Finished compared = against_base(with_verdict(verdict));
        EXPECT_EQ(compared.code, 1) << verdict;
        EXPECT_TRUE(has(compared.out, "1 regression, 0 fixes"));
    }
    save("new", with_verdict("known"));
    const Finished fixed = culimit({"compare", "new", "old"});
    EXPECT_EQ(fixed.code, 0);
    EXPECT_TRUE(has(fixed.out, "0 regressions, 1 fix in 3 cases"));
}

TEST_F(Compare, AMissingCaseRegressesUnlessAllowedAndNothingInCommonIsNoSuccess) {
    const auto without_a = [](json& run) { run["cases"].erase(0); };
    EXPECT_EQ(against_base(without_a).code, 1);
    EXPECT_EQ(against_base(without_a, {"--allow-missing"}).code, 0);
    EXPECT_EQ(against_base([](json& run) { run["cases"].clear(); }, {"--allow-missing"}).code, 3);
    EXPECT_EQ(culimit({"compare", "old"}).code, 3);
}

TEST_F(Compare, ShowsTheEnvironmentLimitsAndSizes) {
    const Finished compared = against_base(
        [](json& run) {
            run["environment"]["driver"]["version"] = "1000.5";
            run["cases"][2]["limit"]["last_ok"] = 70000;
            run["cases"][1]["params"]["elements"] = 99;
        },
        {"--json"});
    EXPECT_EQ(compared.code, 0);
    json set = json::parse(compared.out)["sets"][0];
    EXPECT_EQ(set["runs"][1]["differences"], (json{{"driver", "driver 1000.5 for CUDA 13.0"}}));
    EXPECT_EQ(set["changes"][0]["kind"], "limit");
    EXPECT_EQ(set["changes"][0]["after"], "70,000");
    EXPECT_EQ(set["sizes_differ"], json::array({"s/b"}));
}

TEST_F(Compare, TimingCountsBeyondNoiseBetweenLikeGpusAndFailsOnlyOnRequest) {
    const auto slower = [](json& run) { time_of_b(run, 14.5, 15, 15.5); };
    EXPECT_TRUE(has(against_base(slower).out, "15 ms (+50%)"));
    EXPECT_EQ(against_base(slower).code, 0);
    EXPECT_EQ(against_base(slower, {"--max-slowdown", "40%"}).code, 1);
    EXPECT_EQ(against_base(slower, {"--max-slowdown", "1.6x"}).code, 0);
    const Finished hot = against_base(
        [&](json& run) {
            slower(run);
            run["cases"][1]["timing"]["throttled"] = {"sw_thermal"};
        },
        {"--max-slowdown", "40%"});
    EXPECT_EQ(hot.code, 0);
    EXPECT_TRUE(has(hot.out, "throttled by sw_thermal"));
    EXPECT_EQ(
        against_base([](json& run) { time_of_b(run, 10, 15, 20); }, {"--max-slowdown", "1"}).code,
        0);
    EXPECT_EQ(against_base(
                  [&](json& run) {
                      slower(run);
                      run["environment"]["device"]["name"] = "Another";
                  },
                  {"--max-slowdown", "1"})
                  .code,
              0);
}

TEST_F(Compare, ToolkitsMakeAMatrixThatNamesTheVersion) {
    for (const std::string version : {"12.9.1", "12.10.0", "13.0.0"}) {
        save("runs/" + std::to_string(std::hash<std::string>{}(version)), [&](json& run) {
            run["environment"]["toolkit"]["compiler"] = "NVRTC " + version;
            run["cases"][0]["verdict"] = version == "12.10.0" ? "fail" : "pass";
        });
    }
    const Finished compared = culimit({"compare", "runs", "--format", "markdown"});
    EXPECT_EQ(compared.code, 1);
    EXPECT_TRUE(has(compared.out, "| Case | NVRTC 12.9.1 | NVRTC 12.10.0 | NVRTC 13.0.0 |"));
    EXPECT_TRUE(has(compared.out, "| s/a | pass | fail (ok) | NVRTC 12.10.0 |"));
    EXPECT_TRUE(has(compared.out, "| s/a | fail (ok) | pass | NVRTC 13.0.0 |"));
}

TEST_F(Compare, AFleetNamesTheGpuThatDiffersAndTwoFleetsArePaired) {
    for (const std::string fleet : {"before", "after"}) {
        for (int gpu = 0; gpu < 12; ++gpu) {
            save(culimit::formatted("{0}/{0}{1}", fleet, fleet == "after" ? 11 - gpu : gpu),
                 [&](json& run) {
                     run["environment"]["device"]["uuid"] = "GPU-" + std::to_string(gpu);
                     run["cases"][0]["verdict"] = gpu == 11 && fleet == "after" ? "fail" : "pass";
                 });
        }
    }
    EXPECT_EQ(culimit({"compare", "before"}).code, 0);
    json changes = json::parse(culimit({"compare", "after", "--json"}).out)["sets"][0]["changes"];
    EXPECT_EQ(changes.size(), 1);
    EXPECT_EQ(changes[0]["run"], "after/after0");
    json paired = json::parse(culimit({"compare", "before", "after", "--json"}).out);
    EXPECT_EQ(paired["sets"].size(), 12);
    EXPECT_EQ(paired["regressions"], 1);
    std::filesystem::remove_all(folder.path() / "after/after0");
    EXPECT_EQ(culimit({"compare", "before", "after"}).code, 1);
    EXPECT_EQ(culimit({"compare", "before", "after", "--allow-missing"}).code, 0);
}

TEST_F(Compare, AllGpusRunSideBySideAndOneBadGpuStopsNoOther) {
    environment["FAKE_DEVICES"] = "3";
    use_machine("plain", R"({"each": {"1": {"dead": true}}})"_json);
    const Finished run =
        culimit({"run", "s.json", "--device", "all", "--toolkit", "embedded", "--out", "all"});
    EXPECT_EQ(run.code, 3);
    EXPECT_TRUE(has(run.out, "no case ran: cannot open GPU 1"));
    EXPECT_EQ(verdicts("all/gpu-a0a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a0a0-embedded"),
              "pass:ok pass:ok pass:refused");
    EXPECT_EQ(verdicts("all/gpu-a2a2a2a2-a2a2-a2a2-a2a2-a2a2a2a2a2a2-embedded"),
              "pass:ok pass:ok pass:refused");
}

TEST_F(Compare, TheOrderOfKeysDoesNotPartACaseFromItsPartner) {
    const auto named = [](const char* id, const char* verdict) {
        return [=](json& run) { run["cases"][0].update({{"id", id}, {"verdict", verdict}}); };
    };
    save("old", named("s/p:a=min_1,2_,b=3/x=1,y=2", "pass"));
    save("new", named("s/p:b=3,a=min_1,2_/y=2,x=1", "fail"));
    const Finished paired = culimit({"compare", "old", "new", "--allow-missing"});
    EXPECT_EQ(paired.code, 1);
    EXPECT_TRUE(has(paired.out, "1 regression, 0 fixes in 3 cases compared\n"));

    save("new", named("s/p:b=3,a=min_1,2_/y=1,x=2", "fail"));
    const Finished apart = culimit({"compare", "old", "new", "--allow-missing"});
    EXPECT_TRUE(has(apart.out, "s/p:b=3,a=min_1,2_/y=1,x=2"));
    EXPECT_TRUE(has(apart.out,
                    "0 regressions, 0 fixes in 2 cases compared, and 1 failure with no partner"));
}
