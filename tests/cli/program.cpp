#include "program.h"

#include "support/clock.h"
#include "support/environment_variable.h"
#include "worker/toolkit/toolkit.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <sstream>
#include <system_error>

std::filesystem::path build_folder() {
    return std::filesystem::canonical("/proc/self/exe").parent_path();
}

std::string culimit_path() {
    return build_folder() / "culimit";
}

std::string recounted(json report) {
    for (const char* const verdict : {"pass", "fail", "known", "skip", "error"}) {
        report["summary"][verdict] =
            std::count_if(report["cases"].begin(), report["cases"].end(),
                          [&](const json& one) { return one.value("verdict", "") == verdict; });
    }
    return report.dump();
}

json machine_named(const std::string& name) {
    const json own =
        json::parse(culimit::read_file("tests/machines/" + name + ".json", culimit::kMiB));
    json whole = own.contains("like") ? machine_named(own["like"]) : json::object();
    whole.merge_patch(own);
    return whole;
}

Words test_toolkits() {
    Words roots;
    std::istringstream list(culimit::environment_variable("CULIMIT_TEST_TOOLKITS"));
    for (std::string root; std::getline(list, root, ':');) {
        roots.push_back(root);
    }
    return roots.empty() ? Words{culimit::find_toolkits().at(0).root} : roots;
}

std::string test_python() {
    const std::string named = culimit::environment_variable("CULIMIT_TEST_PYTHON");
    return named.empty() ? "python3" : named;
}

std::string stand_in_nvcc() {
    return build_folder() / "fake-toolkit/bin/nvcc";
}

bool is_running(pid_t process) {
    const auto lines = culimit::read_lines("/proc/" + std::to_string(process) + "/stat");
    return !lines.empty() && lines[0].find(") Z ") == std::string::npos;
}

testing::AssertionResult eventually(const std::function<bool()>& condition) {
    const double deadline = culimit::monotonic_seconds() + 60;
    while (!condition()) {
        if (culimit::monotonic_seconds() > deadline) {
            return testing::AssertionFailure() << "it never came true";
        }
        usleep(5000);
    }
    return testing::AssertionSuccess();
}

pid_t ProgramTest::start(const Words& arguments, int output) {
    Words words = arguments;
    words.insert(words.begin(), culimit_path());
    const pid_t process = fork();
    if (process < 0) {
        // Tests pass the result to kill, where -1 means every process.
        throw std::system_error(errno, std::generic_category(), "fork");
    }
    if (process != 0) {
        return process;
    }
    std::filesystem::current_path(folder.path());
    const auto file = [](const char* stream) {
        return open((std::to_string(getpid()) + stream).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC,
                    0600);
    };
    const int out = file(".out");
    dup2(output >= 0 ? output : out, STDOUT_FILENO);
    dup2(file(".err"), STDERR_FILENO);
    for (const auto& [name, value] : environment) {
        setenv(name.c_str(), value.c_str(), 1);
    }
    std::vector<char*> pointers(words.size() + 1);
    std::transform(words.begin(), words.end(), pointers.begin(),
                   [](std::string& word) { return word.data(); });
    execv(pointers[0], pointers.data());
    _exit(127);
}

Finished ProgramTest::finish(pid_t process) {
    int status = 0;
    waitpid(process, &status, 0);
    const std::string name = std::to_string(process);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            folder.read(name + ".out"), folder.read(name + ".err")};
}

Finished ProgramTest::shell(const std::string& command) {
    const int status = std::system(
        ("cd " + folder.path().string() + " && { " + command + "; } >shell.out 2>shell.err")
            .c_str());
    return {WEXITSTATUS(status), folder.read("shell.out"), folder.read("shell.err")};
}

Words ProgramTest::command_for(const std::string& cases, const Words& flags) {
    folder.write("s.json", R"({"cases": [)" + cases + "]}");
    Words words{"run", "s.json", "--out", "run"};
    words.insert(words.end(), device_flags.begin(), device_flags.end());
    words.insert(words.end(), flags.begin(), flags.end());
    return words;
}

json ProgramTest::report(const std::string& run) {
    json document = json::parse(folder.read(run + "/report.json"));
    EXPECT_EQ(schema_errors(document, "report.schema.json"), "");
    return document;
}

std::string ProgramTest::verdicts(const std::string& run) {
    std::string text;
    const json document = report(run);
    for (const json& one : document["cases"]) {
        text += (text.empty() ? "" : " ") + one["verdict"].get<std::string>() + ":" +
                one["outcome"].get<std::string>();
    }
    return text;
}

bool ProgramTest::has_browser() {
    return shell("command -v chromium").code == 0;
}

std::string ProgramTest::rendered(const std::string& file) {
    const std::string page = shell("chromium --headless --no-sandbox --disable-gpu "
                                   "--disable-background-networking --no-first-run "
                                   "--user-data-dir=profile --dump-dom 'file://" +
                                   (folder.path() / file).string() + "'")
                                 .out;
    return page.substr(std::min(page.size(), page.rfind("</script>")));
}

void ProgramTest::use_fake_driver() {
    environment["LD_LIBRARY_PATH"] = build_folder() / "fake-driver";
    environment["FAKE_NCCL_FOLDER"] = folder.path();
    // The records of the machine that runs the tests must not count.
    environment.emplace("CULIMIT_KERNEL_LOG", "/dev/null");
    environment["CULIMIT_SYSFS"] = folder.path() / "sys";
    device_flags = {"--toolkit", "embedded"};
}

void ProgramTest::use_machine(const std::string& name, const json& changes) {
    json machine = machine_named(name);
    // A null stays, so that it hides a reading of an earlier layer.
    machine.update(changes, true);
    folder.write("machine", machine.dump());
    environment["FAKE_MACHINE"] = folder.path() / "machine";
    environment["FAKE_NVML_MARK"] = folder.path() / "mark";
}

void ProgramTest::use_fake_toolkit() {
    use_fake_driver();
    device_flags = {"--toolkit", build_folder() / "fake-toolkit"};
}

void ProgramTest::use_fake_nvrtc() {
    use_fake_driver();
    const std::filesystem::path real = *culimit::toolkit_at(test_toolkits()[0]).library("nvrtc");
    environment["FAKE_REAL_NVRTC"] = real;
    // It opens its builtins by bare name.
    environment["LD_LIBRARY_PATH"] += ":" + real.parent_path().string();
    device_flags = {"--toolkit", build_folder() / "fake-nvrtc"};
}
