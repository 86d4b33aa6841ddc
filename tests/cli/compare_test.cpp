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
        base["cases"][0].erase("timing");
        time_of_b(base, 9, 10, 11);
    }

    static void time_of_b(json& run, double least, double median, double most) {
        run["cases"][1]["timing"].update(
            {{"min_ms", least}, {"median_ms", median}, {"max_ms", most}});
        // As the first format has it.
        run["cases"][1]["timing"].erase("noise");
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
    EXPECT_EQ(hot.code, 3);
    EXPECT_TRUE(has(hot.out, "throttled by sw_thermal"));
}

TEST_F(Compare, TheSlowestLaunchHidesNothing) {
    time_of_b(base, 9.99, 10, 90);
    const auto gate = [&](double median) {
        return against_base([=](json& run) { time_of_b(run, median - 0.01, median, 200); },
                            {"--max-slowdown", "5%"})
            .code;
    };
    EXPECT_EQ(gate(10.3), 0);
    EXPECT_EQ(gate(11), 1);
}

TEST_F(Compare, ATimeThatCannotBeJudgedIsListedWithItsCause) {
    time_of_b(base, 9.99, 10, 11);
    const auto with_timing = [](const json& changes) {
        return [=](json& run) { run["cases"][1]["timing"].update(changes); };
    };
    const std::vector<std::pair<std::function<void(json&)>, std::string>> causes{
        {[](json& run) { time_of_b(run, 10, 15, 20); }, "its noise could hide"},
        {with_timing({{"noise", 0.2}}), "its noise could hide"},
        {with_timing({{"warm", false}}), "only its first launch was timed"},
        {with_timing({{"random_factors", true}}), "on random values"},
        {[](json& run) { run["cases"][1]["params"]["elements"] = 99; }, "its sizes differ"},
        {[](json& run) { run["environment"]["device"]["name"] = "Another"; }, "different models"}};
    for (const auto& [edit, cause] : causes) {
        const Finished compared = against_base(edit, {"--max-slowdown", "5%"});
        EXPECT_EQ(compared.code, 3) << cause;
        EXPECT_TRUE(has(compared.out, cause));
        EXPECT_EQ(against_base(edit).code, 0);
    }
    EXPECT_EQ(against_base(with_timing({{"warm", false}, {"median_ms", 80}, {"min_ms", 80}}),
                           {"--max-slowdown", "5%"})
                  .code,
              1);
}

TEST_F(Compare, SlowLoadingOfAShortCallIsNoRegression) {
    time_of_b(base, 0.67, 0.68, 0.69);
    const auto cold = [](json& run) {
        time_of_b(run, 54, 54, 54);
        run["cases"][1]["timing"]["warm"] = false;
    };
    EXPECT_EQ(against_base(cold, {"--max-slowdown", "5%"}).code, 3);
}

TEST_F(Compare, TheBestPlaceOfTheOperandsMustBeSlowerToo) {
    base["cases"][1]["timing"].update({{"noise", 0.01}, {"places", 32}});
    const auto gate = [&](double least) {
        return against_base(
                   [=](json& run) {
                       run["cases"][1]["timing"].update({{"median_ms", 11}, {"min_ms", least}});
                   },
                   {"--max-slowdown", "5%"})
            .code;
    };
    EXPECT_EQ(gate(9.2), 3);
    EXPECT_EQ(gate(9.9), 1);
}

TEST_F(Compare, TheTotalShowsWhatTheNoiseOfEachCaseHides) {
    base["cases"][1]["timing"]["noise"] = 0.05;
    for (int copy = 0; copy < 30; ++copy) {
        base["cases"].emplace_back(json(base["cases"][1]))["id"] = "s/b" + std::to_string(copy);
    }
    const auto slower = [](json& run) {
        for (json& one : run["cases"]) {
            if (one.contains("timing")) {
                one["timing"]["median_ms"] = 11;
            }
        }
    };
    const Finished compared = against_base(slower, {"--max-slowdown", "5%"});
    EXPECT_EQ(compared.code, 1);
    EXPECT_TRUE(has(compared.out,
                    "1 regression, 0 fixes in 33 cases compared; 0 times judged, and 32 not"));
    EXPECT_EQ(against_base([](json&) {}, {"--max-slowdown", "5%"}).code, 0);

    const Finished junit = against_base(slower, {"--max-slowdown", "5%", "--format", "junit"});
    EXPECT_EQ(junit.code, 1);
    folder.write("junit.xml", junit.out);
    EXPECT_EQ(shell("python3 -c \"import xml.dom.minidom as x; x.parse('junit.xml')\"").code, 0);
    EXPECT_TRUE(has(junit.out, R"(tests="34" failures="1" errors="0" skipped="32")"));
}

TEST_F(Compare, RunsOfOneCompilerAreOrderedByTheirOtherVersionsAndThenByTime) {
    const auto order_by = [&](const std::function<void(json&, bool is_later)>& tell_apart) {
        save("up/before", [&](json& run) { tell_apart(run, false); });
        save("up/after", [&](json& run) {
            tell_apart(run, true);
            with_verdict("fail")(run);
        });
        return culimit({"compare", "up"}).code;
    };
    const auto set_time = [](json& run, bool is_later) {
        run["started"] = is_later ? "2030-01-02T00:00:00Z" : "2030-01-01T00:00:00Z";
    };
    EXPECT_EQ(order_by(set_time), 1);
    EXPECT_EQ(order_by([&](json& run, bool is_later) {
                  set_time(run, !is_later);
                  run["environment"]["driver"]["version"] = is_later ? "580.105.08" : "580.95.05";
              }),
              1);
    EXPECT_EQ(order_by([&](json& run, bool is_later) {
                  set_time(run, !is_later);
                  run["environment"]["toolkit"]["components"]["cublas"]["version"] =
                      is_later ? "12.10.0" : "12.9.1";
              }),
              1);
}

TEST_F(Compare, ARunOfWhichNothingCouldBeComparedIsNoSuccess) {
    const auto all_errors = [](json& run) {
        for (json& one : run["cases"]) {
            one["verdict"] = "error";
        }
    };
    save("old", all_errors);
    save("new", all_errors);
    EXPECT_EQ(culimit({"compare", "old", "new"}).code, 3);

    save("old");
    save("new");
    save("other", [](json& run) {
        run["environment"]["driver"]["version"] = "1000.5";
        run["cases"] = json::array({run["cases"][1]});
        run["cases"][0]["id"] = "s/other";
        run["cases"][0]["params"]["elements"] = 7;
    });
    const Finished third =
        culimit({"compare", "old", "new", "other", "--allow-missing", "--format", "junit"});
    EXPECT_EQ(third.code, 3);
    EXPECT_TRUE(has(third.out, "<error message=\"Nothing in other could be compared."));
    EXPECT_EQ(culimit({"compare", "--faults", "old", "other"}).code, 3);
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
    EXPECT_TRUE(has(run.out, "GPU-a1a1a1a1  the run could not begin: cannot open GPU 1"));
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
