// Faults of the machine: each ends in a message and the right exit code, and loses nothing.
#include "program.h"

#include <set>

namespace {

class Machine : public ProgramTest {
protected:
    // A limit on the size of files refuses a write as a full disk does. The shell counts in 512s.
    Finished run_with_room_for(int kib, const std::string& cases) {
        command_for(cases);
        return shell("(ulimit -f " + std::to_string(2 * kib) + "; exec " + program +
                     " run s.json --device host --out run)");
    }

    std::string program = culimit_path();
};

} // namespace

TEST_F(Machine, AFullDiskEndsTheRunAndResumeFinishesIt) {
    const Finished run = run_with_room_for(
        64, R"({"probe": "vector_add", "sweep": {"elements": {"from": 1, "to": 150}}})");
    EXPECT_EQ(run.code, 3);
    EXPECT_TRUE(has(run.out, "cannot write: File too large"));
    EXPECT_TRUE(has(run.out, "To finish: culimit run --resume run"));
    const std::string recorded = folder.read("run/journal.jsonl");
    EXPECT_TRUE(has(recorded, "elements=20\""));
    EXPECT_EQ(culimit({"run", "--resume", "run"}).code, 0);
    EXPECT_EQ(report()["summary"]["pass"], 150);
    EXPECT_TRUE(folder.read("run/journal.jsonl").starts_with(recorded));
}

TEST_F(Machine, AFailureBeforeTheDiskFilledStillExits1) {
    const Finished run = run_with_room_for(
        64, R"({"probe": "vector_add", "params": {"elements": 9}, "inject": {"corrupt": 3}},
               {"probe": "vector_add", "sweep": {"elements": {"from": 1, "to": 150}}})");
    EXPECT_EQ(run.code, 1) << run.err;
    EXPECT_TRUE(has(culimit({"report", "run"}).out, "the first is at index 3"));
}

TEST_F(Machine, ADiskWithNoRoomForTheHeadLeavesTheFolderFree) {
    const Finished run = run_with_room_for(16, R"({"probe": "grid", "description": ")" +
                                                   std::string(20000, 'x') + "\"}");
    EXPECT_EQ(run.code, 3);
    EXPECT_TRUE(has(run.err, "run/journal.jsonl: cannot write"));
    EXPECT_EQ(culimit({"run", "s.json", "--device", "host", "--out", "run"}).code, 0);
}

TEST_F(Machine, AMissingFolderIsMadeAndOneThatCannotBeIsNamed) {
    command_for(R"({"probe": "grid"})");
    const auto run_into = [&](const char* out) {
        return culimit({"run", "s.json", "--device", "host", "--out", out});
    };
    EXPECT_EQ(run_into("a b/résultats/1").code, 0);
    // Not even root can write in the second.
    for (const char* const out : {"s.json/run", "/proc/sys/fs"}) {
        const Finished run = run_into(out);
        EXPECT_EQ(run.code, 2);
        EXPECT_TRUE(has(run.err, std::string(out) + ": cannot"));
        EXPECT_TRUE(has(run.err, "name another with --out"));
    }
}

TEST_F(Machine, OfRunsStartedAtOnceInOneFolderOnlyOneRuns) {
    const Words command = command_for(R"({"probe": "grid", "sweep": {"grid_x": [1, 2, 3]}})");
    std::multiset<int> codes;
    for (const pid_t process : {start(command), start(command), start(command)}) {
        codes.insert(finish(process).code);
    }
    EXPECT_EQ(codes, (std::multiset{0, 2, 2}));
    EXPECT_EQ(verdicts(), "pass:ok pass:ok pass:ok");
}

TEST_F(Machine, ClosedStandardStreamsDoNotSpoilTheRun) {
    command_for(R"({"probe": "grid"})");
    EXPECT_EQ(shell(program + " run s.json --device host --out run <&- >&- 2>&-").code, 0);
    EXPECT_EQ(culimit({"run", "--resume", "run"}).code, 0);
    EXPECT_EQ(verdicts(), "pass:ok");
    EXPECT_EQ(shell(program + " report run >/dev/full").code, 3);
}

TEST_F(Machine, MemoryThatAnotherProcessTakesIsASkip) {
    use_fake_driver();
    environment["FAKE_KERNEL"] = "vector_add";
    environment["FAKE_EFFECT"] = "take_memory";
    environment["FAKE_TAKEN_MARK"] = folder.path() / "taken";
    const Finished run = run_cases(R"({"probe": "vector_add", "sweep": {"elements": [9, "2^22"]}},
        {"name": "ends-the-worker", "probe": "grid", "inject": "crash", "expect": "crash"},
        {"name": "needs-a-context", "probe": "grid"})");
    EXPECT_EQ(run.code, 0) << run.out;
    EXPECT_EQ(verdicts(), "pass:ok skip:not_run pass:crash skip:not_run");
    json last = report()["cases"][3];
    EXPECT_EQ(last["skip"], "memory");
    EXPECT_TRUE(has(last["reason"], "Another process may hold its memory"));
}
