#include "figure.h"

#include "model/result/report.h"
#include "probes/operator.h"
#include "runner/record/journal.h"
#include "runner/record/saved_run.h"
#include "support/clock.h"
#include "support/median.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <set>

namespace culimit {
namespace {

constexpr std::string_view kSmallCases = R"({"cases": [
    {"probe": "vector_add", "sweep": {"elements": {"from": 1, "to": 20000}}}]})";

constexpr std::string_view kFaultThenCase = R"({"cases": [
    {"name": "fault", "probe": "vector_add", "params": {"elements": 1028, "bounds_check": false},
     "guard": "end", "expect": "fault"},
    {"name": "next", "probe": "vector_add", "params": {"elements": 1028}}]})";

constexpr std::string_view kLoads = R"({"cases": [
    {"probe": "memory", "params": {"pattern": "random", "duration": "3s"}},
    {"probe": "burn", "params": {"engine": "cublas", "duration": "10s"}, "sweep": {"type": ["f32", "bf16", "fp8"]}},
    {"probe": "burn", "params": {"engine": "own", "duration": "10s"}, "sweep": {"type": ["f32", "bf16"]}},
    {"probe": "link", "params": {"duration": "2s"}},
    {"probe": "consensus", "params": {"duration": "5s"}, "sweep": {"burn": [0, 8192]}}]})";

// A line of cuBLASLt's log for a weight's gradient, of one of four shapes, at addresses of its own.
std::string lora_call(u64 call) {
    return formatted("[2027-01-01 00:00:00][cublasLt][1][Trace][cublasLtTSTMatmul] A=0X7F{2:08X}00 "
                     "Adesc=[type=R_16BF rows={0} cols=8192 ld={0}] "
                     "B=0X7E{2:08X}00 Bdesc=[type=R_16BF rows={1} cols=8192 ld={1}] "
                     "C=0X7D{2:08X}00 Cdesc=[type=R_16BF rows={0} cols={1} ld={0}] "
                     "D=0X7D{2:08X}00 Ddesc=[type=R_16BF rows={0} cols={1} ld={0}] "
                     "computeDesc=[computeType=COMPUTE_32F scaleType=R_32F transb=OP_T "
                     "smCountTarget=132] algo=[algoId=66 tile=MATMUL_TILE_32x64 "
                     "stages=MATMUL_STAGES_64xAUTO customOption=2 "
                     "clusterShape=CLUSTER_SHAPE_1x2x1] workSpace=0X0 workSpaceSizeInBytes=0 "
                     "beta=0 outOfPlace=0 stream=0X0\n",
                     call % 2 == 0 ? 16 : 64, call % 4 < 2 ? 1024 : 4096, call);
}

struct TimedRun {
    double wall_s;
    // Of the larger process, supervisor or worker.
    double peak_mib;
    // Of both.
    double cpu_s;
    std::vector<Result> results;
};

double cpu_seconds(const rusage& usage) {
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

struct Launcher : Subject {
    TimedRun run(const std::string& name, std::vector<std::string> words) const {
        words.insert(words.begin(), {"run", "--device", device, "--out", folder / name});
        TimedRun timed = time(std::move(words));
        timed.results = read_journal(folder / name / kJournalFile).results;
        return timed;
    }

    Report hunt(const std::string& name, std::vector<std::string> words) const {
        words.insert(words.begin(), {"hunt", "--device", device, "--out", folder / name});
        time(std::move(words), kExitFailed);
        return load_report(folder / name / kReportFile);
    }

    TimedRun on_copies_of(const std::string& name, int copies, const char* command) const {
        const fs::path all = folder / "copies";
        for (int copy = 0; copy < copies; ++copy) {
            fs::create_directories(all / std::to_string(copy));
            fs::create_hard_link(folder / name / kReportFile,
                                 all / std::to_string(copy) / kReportFile);
        }
        // The fleet of one GPU's runs is untested on a node that has more.
        TimedRun timed = time({command, all}, kExitCouldNotTest);
        fs::remove_all(all);
        return timed;
    }

    TimedRun time(std::vector<std::string> words, int also_accepted = kExitPassed) const {
        words.insert(words.begin(), "culimit");
        std::vector<char*> pointers(words.size() + 1);
        std::transform(words.begin(), words.end(), pointers.begin(),
                       [](std::string& word) { return word.data(); });
        posix_spawn_file_actions_t quiet;
        posix_spawn_file_actions_init(&quiet);
        posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
        const double start_s = monotonic_seconds();
        pid_t child = 0;
        int status = -1;
        rusage usage{};
        if (posix_spawn(&child, program.c_str(), &quiet, nullptr, pointers.data(), environ) == 0) {
            wait4(child, &status, 0, &usage);
        }
        const double wall_s = monotonic_seconds() - start_s;
        posix_spawn_file_actions_destroy(&quiet);
        if (status != 0 && !(WIFEXITED(status) && WEXITSTATUS(status) == also_accepted)) {
            throw CannotTest("this did not pass: " + joined(words, " "));
        }
        return {wall_s, static_cast<double>(usage.ru_maxrss) / 1024, cpu_seconds(usage)};
    }

    std::string scenario(const std::string& name, std::string_view text) const {
        const fs::path file = folder / (name + ".json");
        replace_file(file, text);
        return file;
    }
};

Figure add_rate(const TimedRun& standard) {
    for (const Result& result : standard.results) {
        if (result.id == "vector-add-large/most-of-memory" && result.seen.timing) {
            return {formatted("vector_add {} of f32", human_bytes(result.bytes)),
                    result.seen.timing->gb_per_s.value_or(0), "GB/s", 3040, true};
        }
    }
    throw CannotTest("the standard suite did not time its largest vector add");
}

Figure dense_rate(const TimedRun& libraries) {
    double cases = 0;
    double first_s = 0;
    double last_s = 0;
    for (const Result& result : libraries.results) {
        if (result.scenario == "gemm-dense" && result.started_s) {
            first_s = cases++ == 0 ? *result.started_s : first_s;
            last_s = *result.started_s;
        }
    }
    return {"small products in gemm-dense", cases / (last_s - first_s), "a second", 1000, true};
}

} // namespace

std::vector<Figure> measure_suites(const Subject& subject) {
    const Launcher launcher{subject};
    const TimedRun quick = launcher.run("quick", {"quick"});
    const TimedRun standard = launcher.run("standard", {"standard"});
    const TimedRun compared = launcher.on_copies_of("standard", 500, "compare");
    const TimedRun fleet = launcher.on_copies_of("standard", 4096, "fleet");
    return {add_rate(standard),
            {"quick", quick.wall_s, "s", 10, false},
            {"standard", standard.wall_s, "s", 30, false},
            {"host memory in standard", standard.peak_mib, "MiB", 1024, false},
            {"compare of 500 standard runs", compared.wall_s, "s", 10, false},
            {"host memory in that", compared.peak_mib, "MiB", 1024, false},
            {"fleet of 4,096 standard runs", fleet.wall_s, "s", 30, false},
            {"host memory in that", fleet.peak_mib, "MiB", 1024, false}};
}

std::vector<Figure> measure_libraries(const Subject& subject) {
    const TimedRun libraries = Launcher{subject}.run("libraries", {"libraries"});
    return {{"libraries", libraries.wall_s, "s", 180, false}, dense_rate(libraries)};
}

std::vector<Figure> measure_hunt(const Subject& subject) {
    const Launcher launcher{subject};
    const Report brief = launcher.hunt("hunt-25s", {"gemm", "--budget", "25s"});
    const Coverage& coverage = brief.hunt.value().coverage;
    const auto faults =
        std::count_if(brief.cases.begin(), brief.cases.end(),
                      [](const Result& one) { return one.seen.outcome == Outcome::fault; });
    const Report longer = launcher.hunt("hunt-60s", {"gemm", "--budget", "60s"});
    return {{"hunt gemm in 25 s", static_cast<double>(coverage.kernels), "kernels", 6000, true},
            {"checked in that", static_cast<double>(coverage.cases), "cases", 37500, true},
            {"GPU faults in that", static_cast<double>(faults), "faults", 0, false},
            {"hunt gemm in 60 s", static_cast<double>(longer.hunt.value().coverage.kernels),
             "kernels", 12000, true}};
}

std::vector<Figure> measure_workload(const Subject& subject) {
    constexpr u64 kLogBytes = 10'000'000'000;
    const Launcher launcher{subject};
    const fs::path log = subject.folder / "cublaslt.log";
    std::ofstream lines(log);
    for (u64 call = 0, bytes = 0; bytes < kLogBytes; ++call) {
        const std::string line = lora_call(call);
        bytes += line.size();
        lines << line;
    }
    lines.close();
    const std::string scenario = subject.folder / "workload.json";
    const TimedRun recorded = launcher.time({"record", "--log", log, "--out", scenario});
    fs::remove(log);
    const Report hunt = launcher.hunt("hunt-workload", {scenario, "--budget", "20s"});
    return {{"record, of a log of 10 GB", kLogBytes / 1e6 / recorded.wall_s, "MB/s", 1000, true},
            {"its memory", recorded.peak_mib, "MiB", 64, false},
            {"sizes hunted around it in 20 s", static_cast<double>(hunt.cases.size()), "cases",
             4000, true}};
}

std::vector<Figure> measure_compiler_hunt(const Subject& subject) {
    const Launcher launcher{subject};
    // The processes that hold NVRTC outlive their worker by a moment, and then come to this one.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const fs::path folder = subject.folder / "hunt-compiler";
    const TimedRun own = launcher.time(
        {"hunt", "compiler", "--device", subject.device, "--out", folder}, kExitFailed);
    double cpu_s = own.cpu_s;
    for (rusage usage{}; wait4(-1, nullptr, 0, &usage) > 0;) {
        cpu_s += cpu_seconds(usage);
    }
    const HuntRecord hunt = load_report(folder / kReportFile).hunt.value();
    std::set<std::string> bugs;
    for (const Finding& finding : hunt.findings) {
        bugs.insert(finding.known);
    }
    bugs.erase("");
    return {{"hunt compiler: operations checked",
             static_cast<double>(hunt.coverage.operations.value_or(0)) / own.wall_s, "a second",
             100'000, true},
            {"its CPU time inside NVRTC",
             static_cast<double>(hunt.coverage.compiler_cpu_ms.value_or(0)) / 10 / cpu_s, "%", 90,
             true},
            {"known miscompiles that it found in 60 s", static_cast<double>(bugs.size()), "bugs",
             24, true}};
}

std::vector<Figure> measure_torch_hunt(const Subject& subject) {
    const fs::path folder = subject.folder / "hunt-torch";
    Launcher{subject}.time({"hunt", "torch", "--device", subject.device, "--out", folder},
                           kExitFailed);
    const Report report = load_report(folder / kReportFile);
    // A mean would mostly be of the libraries that PyTorch loads and the kernels that it compiles.
    const auto rate_with = [&](bool has_stride, bool is_large) {
        std::vector<double> rates;
        for (const Result& result : report.cases) {
            const TestOperator test = operator_test_of(result.params);
            if (result.is_right() && (test.stride != 0) == has_stride &&
                (test.elements != 0) == is_large) {
                rates.push_back(1000 / result.wall_ms.value());
            }
        }
        return upper_median(rates);
    };
    const auto wrong =
        std::ranges::count(report.hunt.value().findings, Outcome::wrong_result, &Finding::outcome);
    return {{"hunt torch: wrong answers in 60 s", static_cast<double>(wrong), "findings", 15, true},
            {"its median case past 2^31 elements", rate_with(false, true), "a second", 14, true},
            {"its median case with a long axis", rate_with(false, false), "a second", 70, true},
            {"its median case with a wide stride", rate_with(true, false), "a second", 132, true}};
}

std::vector<Figure> measure_small_cases(const Subject& subject) {
    const Launcher launcher{subject};
    const TimedRun small = launcher.run("small", {launcher.scenario("small", kSmallCases)});
    return {{"small cases, start-up included",
             static_cast<double>(small.results.size()) / small.wall_s, "a second", 2000, true}};
}

std::vector<Figure> measure_loads(const Subject& subject) {
    const Launcher launcher{subject};
    const std::vector<Result> results =
        launcher.run("loads", {launcher.scenario("loads", kLoads)}).results;
    const auto load = [&](std::size_t at) {
        return results.at(at).seen.load.value_or(LoadFigures{});
    };
    return {
        {"check and rewrite " + human_bytes(results.at(0).bytes),
         results.at(0).seen.timing.value_or(Timing{}).gb_per_s.value_or(0), "GB/s", 2950, true},
        {"burn in f32", load(1).tflop_per_s.value_or(0), "TFLOP/s", 51.5, true},
        {"burn in bf16", load(2).tflop_per_s.value_or(0), "TFLOP/s", 650, true},
        {"its power, of the limit", 100 * load(2).share_of_power_limit.value_or(0), "%", 97, true},
        {"burn in fp8", load(3).tflop_per_s.value_or(0), "TFLOP/s", 1250, true},
        {"own burn in f32, of cuBLAS's rate",
         100 * load(4).tflop_per_s.value_or(0) / load(1).tflop_per_s.value_or(1), "%", 80, true},
        {"own burn in bf16, of the power limit", 100 * load(5).share_of_power_limit.value_or(0),
         "%", 95, true},
        {"copy to the host", load(6).links.at(0).out_gb_per_s, "GB/s", 40, true},
        {"copy from the host", load(6).links.at(0).in_gb_per_s, "GB/s", 40, true},
        {"results that the SMs vote on", load(7).results_per_s.value_or(0) / 1e9, "10^9/s", 2500,
         true},
        {"the same, between burns", load(8).results_per_s.value_or(0) / 1e9, "10^9/s", 1100, true}};
}

std::vector<Figure> measure_recovery(const Subject& subject) {
    const Launcher launcher{subject};
    const TimedRun fault =
        launcher.run("fault", {launcher.scenario("fault", kFaultThenCase), "--allow-faults"});
    return {{"from a faulting case's start to the next",
             fault.results.at(1).started_s.value_or(0) - fault.results.at(0).started_s.value_or(0),
             "s", 1, false}};
}

} // namespace culimit
