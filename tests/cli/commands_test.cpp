// Usage errors, `check`, `list`, `info`, and the files that are made from the program's tables.
#include "program.h"

using Commands = ProgramTest;

TEST_F(Commands, BadUsageExits2AndRunsNothing) {
    folder.write("empty/readme.txt", "");
    for (const auto& [words, cause] : std::vector<std::pair<Words, std::string>>{
             {{}, "name a command"},
             {{"run", "--bogus"}, "--bogus"},
             {{"run", "quik"}, "did you mean 'quick'"},
             {{"run", "absent.json"}, "absent.json: cannot read: No such file or directory"},
             {{"run", "empty"}, "holds no .json file"},
             {{"run", "--device", "gpu"}, "expected a GPU's number"},
             {{"run", "--seed", "-1"}, "--seed -1: must be at least 0"},
             {{"run", "--repeat", "0"}, "must be at least 1"},
             {{"run", "--max-memory", "4G"}, "ambiguous"},
             {{"run", "--timeout", "soon"}, "--timeout soon"},
             {{"run", "--toolkit", "empty"}, "holds no CUDA library"},
             {{"run", "--device", "host", "--filter", "nothing*"}, "no case's id matches"},
             {{"run", "--device", "host", "--require", "nothing*"}, "no case's id matches"},
             {{"run", "grid", "--device", "host", "--out", "empty/readme.txt"},
              "cannot make the folder"}}) {
        const Finished run = culimit(words);
        EXPECT_EQ(run.code, 2) << cause;
        EXPECT_TRUE(has(run.err, cause));
    }
    EXPECT_FALSE(folder.holds("results"));
}

TEST_F(Commands, EveryFileIsValidatedBeforeAnythingRuns) {
    folder.write("all/a.json", R"({"cases": [{"probe": "grid"}]})");
    folder.write("all/b.json", R"({"cases": [{"probe": "vector_add", "params": {"elemnts": 1}}]})");
    for (const char* const command : {"run", "check"}) {
        const Finished run = culimit({command, "all"});
        EXPECT_EQ(run.code, 2);
        EXPECT_TRUE(
            has(run.err,
                "all/b.json:1: cases[0].params: unknown key 'elemnts'; did you mean 'elements'?"));
    }
    EXPECT_FALSE(folder.holds("results"));
}

TEST_F(Commands, CheckSizesCasesAndRunsNone) {
    folder.write(
        "s.json",
        R"({"cases": [{"probe": "vector_add", "inject": "crash", "sweep": {"elements": [1024, "2^38"]}}]})");
    const Finished text = culimit({"check", "s.json", "--device", "host"});
    EXPECT_EQ(text.code, 0);
    EXPECT_TRUE(has(text.out, "up to 3 TiB"));
    json cases =
        json::parse(culimit({"check", "s.json", "--device", "host", "--json"}).out)["cases"];
    EXPECT_EQ(cases[0]["bytes"], 12288);
    EXPECT_EQ(cases[1]["skip"], "host_memory");
    EXPECT_FALSE(folder.holds("results"));
}

TEST_F(Commands, ListAndInfoNeedNoGpu) {
    EXPECT_TRUE(has(culimit({"list"}).out, "vector-add (quick, standard)"));
    EXPECT_EQ(json::parse(culimit({"list", "--json"}).out)["probes"][0]["name"], "vector_add");
    use_fake_driver();
    EXPECT_TRUE(has(culimit({"info"}).out, "device.max_grid_y"));
    environment["FAKE_INIT_ERROR"] = "100";
    const Finished info = culimit({"info", "--json"});
    EXPECT_EQ(info.code, 0);
    EXPECT_TRUE(has(json::parse(info.out)["gpu_error"], "sees no device"));
}

TEST_F(Commands, GeneratedFilesAreCurrent) {
    for (const auto& [words, file] :
         {std::pair(Words{"list", "bugs", "--markdown"}, "known/README.md"),
          std::pair(Words{"list", "--schema"}, "schemas/scenario.schema.json")}) {
        EXPECT_TRUE(culimit(words).out == culimit::read_file(file, culimit::kMiB))
            << "run: build/culimit " << culimit::joined(words, " ") << " > " << file;
    }
    EXPECT_TRUE(has(culimit({"list", "--markdown"}).out, "| `per_thread` | 1 to 1,048,576 |"));
}

TEST_F(Commands, ShippedFilesMeetTheirSchemas) {
    for (const auto& [pattern, schema] :
         {std::pair("scenarios/*.json", "scenario.schema.json"),
          std::pair("results/reference/*/report.json", "report.schema.json")}) {
        const auto files = culimit::glob_in(".", pattern);
        EXPECT_FALSE(files.empty()) << pattern;
        for (const auto& file : files) {
            EXPECT_EQ(schema_errors(json::parse(culimit::read_file(file, culimit::kGiB)), schema),
                      "")
                << file;
        }
    }
}

TEST_F(Commands, TheSchemasRefuseWrongFiles) {
    EXPECT_NE(schema_errors(R"({"cases": [{"probe": "grid", "params": {"elements": 1}}]})"_json,
                            "scenario.schema.json"),
              "");
    run_cases(R"({"probe": "grid"})");
    json unproved = report();
    unproved["cases"][0].erase("checked");
    EXPECT_NE(schema_errors(unproved, "report.schema.json"), "");
}
