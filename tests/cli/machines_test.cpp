// The manual's commands for accepting a card, on each machine of tests/machines/: sound, and with
// each defect planted that it could have.
#include "program.h"

#include "support/environment_variable.h"
#include "support/files.h"
#include "support/names.h"

#include <sstream>

namespace {

const std::string kStandard = "run standard --require '*'";
const std::string kStress = "run stress";
const std::string kProlog = "run prolog --device all --toolkit embedded --budget 9s";

json json_in(const std::string& file) {
    return json::parse(culimit::read_file(file, culimit::kMiB));
}

Words machine_names() {
    Words names;
    for (const std::filesystem::path& file : culimit::glob_in("tests/machines", "*.json")) {
        if (file.stem() != "plain" && file.stem() != "defects") {
            names.push_back(file.stem());
        }
    }
    return names;
}

bool has_reading(const json& machine, const std::string& key) {
    return machine.contains(key) && machine[key] != false;
}

bool can_have(const json& machine, const json& defect) {
    const auto is_there = [&](const json& key) { return has_reading(machine, key); };
    return std::ranges::all_of(defect.value("has", json::array()), is_there) &&
           std::ranges::none_of(defect.value("lacks", json::array()), is_there) &&
           machine.value(defect.value("above_zero", "gpus"), 0) > 0 &&
           machine["gpus"] >= defect.value("least_gpus", 1) &&
           machine["gpus"] <= defect.value("most_gpus", machine["gpus"]);
}

// Each defect is planted in one of the machines that could have it, and they take turns. With
// CULIMIT_TEST_THOROUGH it is planted in them all.
std::vector<json> defects_for(const std::string& name) {
    const bool is_thorough = !culimit::environment_variable("CULIMIT_TEST_THOROUGH").empty();
    std::map<std::string, json> machines;
    for (const std::string& one : machine_names()) {
        machines[one] = machine_named(one);
    }
    std::vector<json> chosen;
    std::size_t turn = 0;
    for (const json& defect : json_in("tests/machines/defects.json")) {
        Words able;
        for (const auto& [one, machine] : machines) {
            if (can_have(machine, defect)) {
                able.push_back(one);
            }
        }
        if (is_thorough ? culimit::contains(able, name) : able.at(turn++ % able.size()) == name) {
            chosen.push_back(defect);
        }
    }
    return chosen;
}

// The built-in scenario at sizes that a CPU can run. Only `sm_storage` lasts, since it has no rate
// for a busy CPU to spoil, and it is left out where no load is needed.
json shrunk(const std::string& scenario, int load_s) {
    json whole = json_in("scenarios/" + scenario + ".json");
    for (json& one : whole["cases"]) {
        json& params = one["params"];
        params["duration"] = "1ms";
        if (one["probe"] == "memory") {
            params.update({{"bytes", "64KiB"}, {"hold", "1ms"}});
        } else if (one["probe"] == "link") {
            params.update({{"bytes", "1MiB"}, {"passes", 10}});
        } else if (one["probe"] == "consensus") {
            params.update({{"steps", 1}, {"burn", 128}});
        } else if (one["probe"] == "collective") {
            params["elements"] = 1000;
        } else if (one["probe"] == "burn") {
            params.update({{"m", 128},
                           {"n", 128},
                           {"k", 128},
                           {"pulse", params.contains("pulse") ? "1ms" : "0"},
                           {"memory", params.contains("memory") ? 4096 : 0}});
        } else {
            one["sweep"]["storage"] = {"registers"};
            params["duration"] = load_s;
        }
    }
    std::erase_if(whole["cases"].get_ref<json::array_t&>(),
                  [&](const json& one) { return one["probe"] == "sm_storage" && load_s == 0; });
    return whole;
}

class Machines : public ProgramTest, public testing::WithParamInterface<std::string> {
protected:
    void SetUp() override {
        use_fake_driver();
        use_machine(GetParam());
    }

    Finished accept(const std::string& command, const std::string& out) {
        Words words;
        std::istringstream parts(culimit::replaced(command, "'", "") + " --out runs/" + out);
        for (std::string word; parts >> word;) {
            words.push_back(word);
        }
        return culimit(words);
    }

    // A file that has a suite's name takes its place. `standard` has no such way, so it is cut down
    // to small cases and to those that a card like this one skips.
    Finished run_suite(const std::string& suite, int load_s = 0) {
        const std::string everywhere = " --device all --toolkit embedded";
        if (suite == "standard") {
            return accept(
                kStandard + everywhere + " --filter copy/offsets --filter library-selection" +
                    " --filter launch-limits-compiled --filter burn/brief/engine=cublas*" +
                    (has_reading(machine, "display") ? " --filter grid-large/grid-x-runs" : ""),
                suite);
        }
        if (suite == "prolog") {
            folder.write("prolog", shrunk("node-check", load_s).dump());
            return accept(kProlog, suite);
        }
        json stress = shrunk("burn-in", load_s);
        if (suite == "full links") {
            stress["cases"].back()["params"].update({{"bytes", "64MiB"}, {"passes", 2}});
        }
        const json collectives = shrunk("collective", 0)["cases"];
        stress["cases"].insert(stress["cases"].end(), collectives.begin(), collectives.end());
        folder.write("stress", stress.dump());
        // A collective comes with a case that shows each GPU by itself.
        const std::string filter = suite == "stress" ? ""
                                   : suite.starts_with("op=")
                                       ? " --filter */hold --filter */sustained/" + suite
                                       : " --filter */" + (suite == "full links" ? "links" : suite);
        return accept(kStress + everywhere + filter, "stress");
    }

    json fleet() { return json::parse(culimit({"fleet", "runs", "--format", "json"}).out); }

    // In the last GPU, unless it is of all.
    void plant(const json& defect) {
        const std::string last = std::to_string(machine["gpus"].get<int>() - 1);
        json changes = defect.value("all", json::object());
        changes["each"][last] = defect.value("gpu", json::object());
        changes["later"]["each"][last] = defect.value("later", json::object());
        environment = {{"FAKE_KERNEL", "sweep_memory"}, {"FAKE_EFFECT", "mark"}};
        const json variables = defect.value("environment", json::object());
        for (const auto& [name, value] : variables.items()) {
            environment[name] = value;
        }
        if (defect.contains("logged_xid")) {
            folder.write("kernel.log", culimit::formatted("NVRM: Xid (PCI:0000:0{}:00): {}, text",
                                                          last, defect["logged_xid"].get<int>()));
            environment["CULIMIT_KERNEL_LOG"] = "kernel.log";
        }
        use_fake_driver();
        use_machine(GetParam(), changes);
    }

    void expect_blamed(const json& entry, const json& defect) {
        EXPECT_EQ(entry["health"], defect["health"]) << entry.dump(1);
        EXPECT_TRUE(has(entry["reasons"].dump(),
                        culimit::replaced(defect.value("reason", ""), "LAST", last_gpu)));
        EXPECT_TRUE(has(entry["next"].dump(), defect.value("advice", "")));
    }

    const json machine = machine_named(GetParam());
    const std::string last_gpu = culimit::formatted("GPU-a{}", machine["gpus"].get<int>() - 1);
    // A slice cannot show that the card is good.
    const std::string sound_health = has_reading(machine, "mig_instances") ? "untested" : "good";
};

} // namespace

TEST(MachineCommands, AreThoseOfTheManual) {
    const std::string manual = culimit::read_file("docs/accept.md", culimit::kMiB);
    for (const std::string& command : {kStandard, kStress, kProlog}) {
        EXPECT_TRUE(has(manual, "culimit " + command + " --"));
    }
}

TEST_P(Machines, ASoundOneIsNeverAccusedAndEachDefectIsCaughtInItsPart) {
    for (const char* const suite : {"standard", "stress", "prolog"}) {
        const Finished run = run_suite(suite, suite == std::string("stress") ? 1 : 0);
        EXPECT_EQ(run.code, 0) << run.out << run.err;
    }
    for (const std::filesystem::path& run : culimit::glob_in(folder.path(), "runs/*/gpu-*")) {
        const json health = report(run.lexically_relative(folder.path()))["health"];
        EXPECT_EQ(health["status"], sound_health) << run << health.dump(1);
    }
    const json sound = fleet();
    EXPECT_EQ(sound["gpus"].size(), machine["gpus"]);
    EXPECT_EQ(sound["nodes"][0]["health"], sound_health) << sound.dump(1);
    EXPECT_EQ(sound["exit_code"], sound_health == "good" ? 0 : 3);

    for (const json& defect : defects_for(GetParam())) {
        SCOPED_TRACE(defect["name"].get<std::string>());
        EXPECT_EQ(shell("rm -rf runs mark*").code, 0);
        plant(defect);
        const Finished run = run_suite(defect.value("suite", "prolog"), defect.value("load_s", 0));
        EXPECT_EQ(run.code, defect["code"]) << run.out << run.err;
        const json judged = fleet();
        const std::string blamed = defect.value("blamed", "gpu");
        if (blamed == "node") {
            expect_blamed(judged["nodes"][0], defect);
        } else {
            ASSERT_EQ(judged["gpus"].size(), machine["gpus"]);
        }
        for (const json& gpu : judged["gpus"]) {
            if (blamed == "all" ||
                (blamed == "gpu" && gpu["uuid"].get<std::string>().starts_with(last_gpu))) {
                expect_blamed(gpu, defect);
            } else {
                EXPECT_EQ(gpu["health"], sound_health) << gpu.dump(1);
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Each, Machines, testing::ValuesIn(machine_names()),
                         [](const testing::TestParamInfo<std::string>& one) {
                             return culimit::replaced(one.param, "-", "_");
                         });
