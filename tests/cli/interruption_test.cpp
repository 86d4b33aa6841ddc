// Signals, budgets, resuming, and the promise that no run is overwritten.
#include "program.h"

#include <csignal>
#include <regex>

namespace {

// The second case hangs for long enough to be interrupted, and then passes.
const std::string kThreeCases = R"({"name": "first", "probe": "grid"},
    {"name": "slow", "probe": "grid", "inject": "hang", "timeout": "4s", "expect": "timeout"},
    {"name": "last", "probe": "grid"})";

class Interruption : public ProgramTest {
protected:
    pid_t start_and_reach_slow_case() {
        const pid_t process = start(command_for(kThreeCases));
        EXPECT_TRUE(eventually([&] {
            return folder.holds("run/journal.jsonl") &&
                   has(folder.read("run/journal.jsonl"), R"({"start":"s/slow"})");
        }));
        return process;
    }

    pid_t worker() {
        const std::string log = folder.read("run/run.log");
        std::smatch found;
        EXPECT_TRUE(std::regex_search(log, found, std::regex("worker ([0-9]+) started")));
        return std::stoi(found[1]);
    }

    void end_by(int signal) {
        const pid_t process = start_and_reach_slow_case();
        kill(process, signal);
        EXPECT_EQ(finish(process).code, 128 + signal);
        EXPECT_TRUE(eventually([&] { return !is_running(worker()); }));
        EXPECT_EQ(report()["complete"], false);
    }
};

} // namespace

TEST_F(Interruption, CtrlCLeavesAReportAndResumeFinishesIt) {
    end_by(SIGINT);
    EXPECT_EQ(verdicts(), "pass:ok skip:not_run skip:not_run");
    EXPECT_EQ(report()["stopped"], "ended by SIGINT");
    const json first = report()["cases"][0];
    std::filesystem::remove(folder.path() / "s.json");
    EXPECT_EQ(culimit({"run", "--resume", "run/"}).code, 0);
    EXPECT_EQ(verdicts(), "pass:ok pass:timeout pass:ok");
    EXPECT_EQ(report()["cases"][0], first);
    EXPECT_EQ(report()["complete"], true);
}

TEST_F(Interruption, TheSameCommandResumesAfterSigterm) {
    end_by(SIGTERM);
    EXPECT_EQ(run_cases(kThreeCases, {"--resume"}).code, 0);
    EXPECT_EQ(verdicts(), "pass:ok pass:timeout pass:ok");
}

TEST_F(Interruption, SigkillLosesOnlyTheCaseInFlightWhichIsNotRetried) {
    end_by(SIGKILL);
    folder.write("run/journal.jsonl",
                 folder.read("run/journal.jsonl") + R"({"result":{"id":"s/sl)");
    EXPECT_EQ(culimit({"run", "--resume", "--out", "run"}).code, 3);
    EXPECT_EQ(verdicts(), "pass:ok error:not_run pass:ok");
    EXPECT_EQ(culimit({"run", "--resume", "--out", "run"}).code, 3);
    EXPECT_EQ(verdicts(), "pass:ok error:not_run pass:ok");
}

TEST_F(Interruption, AWorkerKilledFromOutsideIsNotTheSubjectsFault) {
    const pid_t process = start_and_reach_slow_case();
    kill(worker(), SIGKILL);
    EXPECT_EQ(finish(process).code, 3);
    EXPECT_EQ(verdicts(), "pass:ok error:crash pass:ok");
}

TEST_F(Interruption, ALiveRunCannotBeResumed) {
    const pid_t process = start_and_reach_slow_case();
    kill(process, SIGSTOP);
    const Finished second = culimit({"run", "--resume", "run"});
    kill(process, SIGKILL);
    finish(process);
    EXPECT_EQ(second.code, 2);
    EXPECT_TRUE(has(second.err, "still going on"));
}

TEST_F(Interruption, TheBudgetEndsARunAndRecordsTheRest) {
    const Finished run = run_cases(
        R"({"probe": "grid"}, {"name": "endless", "probe": "grid", "inject": "hang", "timeout": "1h"},
                                      {"name": "last", "probe": "grid"})",
        {"--budget", "3s"});
    EXPECT_EQ(run.code, 0);
    EXPECT_EQ(verdicts(), "pass:ok skip:not_run skip:not_run");
    EXPECT_EQ(report()["complete"], false);
    EXPECT_TRUE(has(run.out, "the --budget was spent. To finish: culimit run --resume run"));
}

TEST_F(Interruption, ResumeRefusesAnotherRunAndChangesNothing) {
    run_cases(R"({"probe": "grid"})");
    const std::string before = folder.read("run/report.json") + folder.read("run/journal.jsonl");
    const Finished reseeded = culimit({"run", "--resume", "run", "--seed", "5"});
    EXPECT_EQ(reseeded.code, 2);
    EXPECT_TRUE(has(reseeded.err, "seed was 1 and is now 5"));
    EXPECT_TRUE(has(run_cases(R"({"probe": "grid", "params": {"grid_x": 2}})", {"--resume"}).err,
                    "scenarios are not the same"));
    use_fake_driver();
    EXPECT_TRUE(
        has(culimit({"run", "--resume", "run", "--device", "0", "--toolkit", "embedded"}).err,
            "environment.device.kind"));
    EXPECT_EQ(folder.read("run/report.json") + folder.read("run/journal.jsonl"), before);
}

TEST_F(Interruption, ADamagedOrNewerJournalIsRefused) {
    run_cases(R"({"probe": "grid"})");
    const std::string journal = folder.read("run/journal.jsonl");
    folder.write("run/journal.jsonl", journal + "garbage\n");
    EXPECT_TRUE(has(culimit({"run", "--resume", "run"}).err,
                    "run/journal.jsonl:4: cannot use the journal"));
    folder.write("run/journal.jsonl", "{\"format\": 99}\n");
    EXPECT_TRUE(has(culimit({"run", "--resume", "run"}).err, "format 99 needs a newer culimit"));
    EXPECT_EQ(culimit({"run", "--resume", "nowhere"}).code, 2);
}

TEST_F(Interruption, AnEarlierRunIsNeverOverwritten) {
    run_cases(R"({"probe": "grid"})");
    const std::string before = folder.read("run/report.json");
    EXPECT_EQ(run_cases(R"({"probe": "grid"})").code, 2);
    EXPECT_EQ(folder.read("run/report.json"), before);
    for (int turn = 0; turn < 3; ++turn) {
        culimit({"run", "s.json", "--device", "host"});
    }
    EXPECT_EQ(culimit::glob_in(folder.path(), "results/*-host*/report.json").size(), 3);
}
