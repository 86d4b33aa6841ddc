#include "program.h"

using SharedLists = ProgramTest;

TEST_F(SharedLists, ScenariosOfAFolderShareAFileThatTheRunKeeps) {
    folder.write("mine/sizes.json", "\xEF\xBB\xBF// ours\r\n{\"lists\": {\"sizes\": [5, 6]}}\r\n");
    for (const std::string name : {"a", "b"}) {
        folder.write("mine/" + name + ".json", R"({"include": "sizes.json", "cases": [
            {"name": "x", "probe": "vector_add", "sweep": {"elements": {"list": "sizes"}}}]})");
    }
    EXPECT_EQ(schema_errors(json::parse(folder.read("mine/a.json")), "scenario.schema.json"), "");
    const Finished run = culimit({"run", "mine", "--device", "host", "--out", "run"});
    EXPECT_EQ(run.code, 0) << run.err;
    EXPECT_EQ(report()["cases"][3]["id"], "b/x/elements=6");
    std::filesystem::remove_all(folder.path() / "mine");
    const Finished resumed = culimit({"run", "--resume", "run"});
    EXPECT_EQ(resumed.code, 0) << resumed.err;
    EXPECT_EQ(report()["summary"]["pass"], 4);
}

TEST_F(SharedLists, AMistakeInAnIncludedFileIsPlacedThere) {
    folder.write("d/s.json",
                 R"({"include": "l.json", "lists": {"a": [1]}, "cases": [{"probe": "grid"}]})");
    folder.write("d/l.json", "{\"lists\": {\n\"b\": [null]}}");
    EXPECT_TRUE(
        has(culimit({"check", "d/s.json"}).err, "d/l.json:2: lists.b[0]: expected a single value"));
    folder.write("d/l.json", std::string(5 * culimit::kMiB, ' '));
    EXPECT_TRUE(has(culimit({"check", "d/s.json"}).err, "more than the limit of 4 MiB"));
    folder.write("d/l.json", R"({"lists": {"a": [2]}})");
    const Finished twice = culimit({"check", "d/s.json"});
    EXPECT_EQ(twice.code, 2);
    EXPECT_TRUE(
        has(twice.err, "d/s.json:1: lists.a: the list 'a' is already defined, at d/l.json:1"));
}
