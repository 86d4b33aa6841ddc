// A run that is suspended and continued, as by Ctrl-Z or a scheduler.
#include "program.h"

#include <csignal>
#include <thread>

namespace {

class Suspension : public ProgramTest {
protected:
    static bool is_suspended(pid_t process) {
        return has(culimit::read_file("/proc/" + std::to_string(process) + "/stat", 4096), ") T ");
    }

    // Gives the worker, once the run's case is in flight.
    pid_t worker_at_work(const std::string& run = "run") {
        EXPECT_TRUE(eventually([&] {
            return folder.holds(run + "/journal.jsonl") &&
                   has(folder.read(run + "/journal.jsonl"), R"({"start":)");
        }));
        return std::stoi(shell("grep -o 'worker [0-9]* started' " + run +
                               "/run.log | cut -d ' ' -f 2 | while read id; do "
                               "[ ! -e /proc/$id ] || echo $id; done")
                             .out);
    }

    // For longer than kLoad's time-out and duration.
    static void suspend(pid_t process, pid_t worker) {
        kill(process, SIGSTOP);
        EXPECT_TRUE(eventually([&] { return is_suspended(worker); }));
        std::this_thread::sleep_for(std::chrono::seconds(4));
        kill(process, SIGCONT);
    }

    static constexpr const char* kLoad = R"({"probe": "memory", "timeout": "3s",
        "params": {"bytes": "1 MiB", "pattern": "random", "duration": "2s"}})";
};

} // namespace

TEST_F(Suspension, TheWorkerStopsTooAndNoClockCountsIt) {
    use_fake_driver();
    const pid_t process = start(command_for(kLoad, {"--max-temperature", "90"}));
    suspend(process, worker_at_work());
    const Finished run = finish(process);
    EXPECT_EQ(verdicts(), "pass:ok");
    EXPECT_TRUE(has(run.out, "Suspended for"));
    const json saved = report();
    EXPECT_GT(saved["suspended_s"], 3.5);
    EXPECT_EQ(saved["health"]["status"], "good") << saved["health"];
    // The load's own clock would otherwise be past the whole pause.
    EXPECT_LT(saved["cases"][0]["load"]["seconds"], saved["wall_s"]);
    EXPECT_LE(saved["telemetry"]["points"].back()["t_s"], saved["wall_s"].get<double>() + 1);
}

TEST_F(Suspension, OneWhileTheDriverStartsIsStatedToo) {
    use_fake_driver();
    shell("mkfifo pipe");
    environment["FAKE_INIT_PIPE"] = "pipe";
    const pid_t process = start(command_for(R"({"probe": "grid"})"));
    const std::string id = std::to_string(process);
    EXPECT_EQ(shell("timeout 60 sh -c 'exec >pipe; rm pipe; kill -STOP " + id +
                    "; sleep 1; kill -CONT " + id + "'")
                  .code,
              0);
    EXPECT_EQ(finish(process).code, 0);
    EXPECT_GT(report().value("suspended_s", 0.0), 0.8);
}

TEST_F(Suspension, AWorkerThatIsSuspendedAloneIsNoTimeOut) {
    const pid_t process = start(command_for(kLoad));
    const pid_t worker = worker_at_work();
    suspend(worker, worker);
    finish(process);
    EXPECT_EQ(verdicts(), "pass:ok");
}

TEST_F(Suspension, ItReachesTheWorkersOfAllGpusAndAHangStillTimesOut) {
    use_fake_driver();
    environment["FAKE_DEVICES"] = "2";
    const pid_t process = start(command_for(
        R"({"probe": "grid", "inject": "hang", "timeout": "3s"})", {"--device", "all"}));
    ASSERT_TRUE(eventually([&] { return culimit::glob_in(folder.path(), "run/*").size() == 2; }));
    const std::string run = "run" / culimit::glob_in(folder.path(), "run/*").back().filename();
    const pid_t worker = worker_at_work(run);
    kill(process, SIGSTOP);
    EXPECT_TRUE(eventually([&] { return is_suspended(worker); }));
    kill(process, SIGCONT);
    EXPECT_EQ(finish(process).code, 1);
    EXPECT_EQ(verdicts(run), "fail:timeout");
}
