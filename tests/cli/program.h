// Runs the real binary in a folder of its own.
#pragma once

#include "tests/assertions.h"
#include "tests/temporary_folder.h"

#include <nlohmann/json.hpp>

#include <functional>
#include <map>

using Words = std::vector<std::string>;
using nlohmann::json;

struct Finished {
    // As a shell would give it.
    int code;
    std::string out;
    std::string err;
};

// What a document breaks of a schema in schemas/; empty where it is valid.
std::string schema_errors(const json& document, const std::string& schema_file);

// The text of a report whose cases a test has changed, with its summary counted anew.
std::string recounted(json report);

// With all that it takes from the machine that it is `like`.
json machine_named(const std::string& name);

std::filesystem::path build_folder();
std::string culimit_path();

// The roots of real toolkits: those of CULIMIT_TEST_TOOLKITS, or else the first found.
Words test_toolkits();

// One that has NumPy and pytest, as scripts/test makes it: CULIMIT_TEST_PYTHON, or else python3.
std::string test_python();

// It builds a reproducer for the CPU.
std::string stand_in_nvcc();

bool is_running(pid_t process);

// Gives up after a minute.
testing::AssertionResult eventually(const std::function<bool()>& condition);

class ProgramTest : public testing::Test {
protected:
    // With `output`, standard output goes there and not to `out`.
    pid_t start(const Words& arguments, int output = -1);
    Finished finish(pid_t process);
    Finished culimit(const Words& arguments) { return finish(start(arguments)); }

    // A command of the shell, in the same folder. `environment` does not apply to it.
    Finished shell(const std::string& command);

    // Saves the cases as s.json, and gives the command that runs them into run/.
    Words command_for(const std::string& cases, const Words& flags = {});
    Finished run_cases(const std::string& cases, const Words& flags = {}) {
        return culimit(command_for(cases, flags));
    }

    // Every report that a test reads is held to the schema.
    json report(const std::string& run = "run");
    // Such as "pass:ok fail:crash".
    std::string verdicts(const std::string& run = "run");

    bool has_browser();
    // A page's body as Chromium has it once the scripts have run, without the scripts.
    std::string rendered(const std::string& file);

    void use_fake_driver();
    // The fake driver then stands in for that machine of tests/machines/, with these keys changed.
    void use_machine(const std::string& name, const json& changes = json::object());
    // With the fake driver.
    void use_fake_toolkit();
    // With the fake driver, which then runs users' kernels.
    void use_fake_nvrtc();

    TemporaryFolder folder;
    std::map<std::string, std::string> environment;
    Words device_flags{"--device", "host"};
};
