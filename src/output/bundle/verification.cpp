#include "output/bundle/verification.h"

#include "runner/record/host_description.h"
#include "support/clock.h"
#include "support/environment_variable.h"
#include "support/programs.h"
#include "support/threads.h"

#include <csignal>
#include <sstream>

namespace culimit {
namespace {

constexpr std::size_t kMostOutputLines = 20;
constexpr int kExitOfSetUp = 2;
// As timeout(1) gives it.
constexpr int kExitOfTimeout = 124;
constexpr int kExitOfSanitizerFailure = 255;
constexpr u64 kMostRuns = 5;
constexpr double kRepeatingSeconds = 20;

// Such a run says nothing of the bug.
bool is_void(int code) {
    return code == kExitOfSetUp || code == kExitOfTimeout || code == kExitOfNotFound ||
           code == kExitOfSanitizerFailure;
}

int run_in(const WorkFolder& folder, std::vector<std::string> words,
           std::vector<std::string>& output) {
    words.insert(words.begin(), {"timeout", "-k", "5", "300"});
    const ProgramEnd end = run_program(words, folder.path());
    std::istringstream lines(end.output);
    for (std::string line; output.size() < kMostOutputLines && std::getline(lines, line);) {
        output.push_back(line);
    }
    return end.code;
}

// A report may come from anyone, so only a toolkit that this machine itself offers is used.
std::optional<Toolkit> local_toolkit(const Environment& environment) {
    std::vector<Toolkit> toolkits = find_toolkits();
    std::error_code ignored;
    std::erase_if(toolkits, [&](const Toolkit& toolkit) {
        return !fs::exists(fs::path(toolkit.root) / "bin/nvcc", ignored);
    });
    std::stable_partition(toolkits.begin(), toolkits.end(), [&](const Toolkit& toolkit) {
        return environment.toolkit && toolkit.root == environment.toolkit->root;
    });
    return toolkits.empty() ? std::nullopt : std::optional(toolkits.front());
}

std::string library_path_of(const Toolkit& toolkit) {
    std::vector<std::string> folders;
    for (const auto& [name, file] : toolkit.libraries) {
        add_missing(folders, {fs::path(file).parent_path().string()});
    }
    return joined(folders, ":");
}

// Wheels have no libNAME.so, so the file itself is named.
std::vector<std::string> linking_with(const Toolkit& libraries,
                                      const std::vector<std::string>& arguments) {
    std::vector<std::string> linking;
    if (!libraries.libraries.empty()) {
        // Otherwise the linker would take what they need in turn from the compiler's own.
        linking = {"-Xlinker", "-rpath-link=" + library_path_of(libraries)};
    }
    for (const std::string& argument : arguments) {
        const std::string* const file =
            argument.starts_with("-l") ? libraries.library(argument.substr(2)) : nullptr;
        if (file != nullptr) {
            linking.push_back("-L" + fs::path(*file).parent_path().string());
        }
        linking.push_back(file != nullptr ? "-l:" + fs::path(*file).filename().string() : argument);
    }
    return linking;
}

class Workshop {
public:
    explicit Workshop(const VerifyPlace& place)
        : place_(place), toolkit_(local_toolkit(place.environment)) {
        if (const std::optional<Toolkit>& libraries =
                place.libraries ? place.libraries : toolkit_) {
            const std::string inherited = environment_variable("LD_LIBRARY_PATH");
            setting_.push_back(formatted("LD_LIBRARY_PATH={}{}{}", library_path_of(*libraries),
                                         inherited.empty() ? "" : ":", inherited));
        }
        if (toolkit_) {
            setting_.push_back(
                formatted("PATH={}/bin:{}", toolkit_->root, environment_variable("PATH")));
        }
        if (const std::optional<DeviceFacts>& device = place.environment.device;
            device && !device->uuid.empty() &&
            place.environment.host.name == describe_host().name) {
            setting_.push_back("CUDA_VISIBLE_DEVICES=" + device->uuid);
        }
    }

    // Its finding is empty where it was built.
    Verification build(const Reproducer& reproducer, const WorkFolder& folder) const {
        folder.write(reproducer.file, reproducer.source);
        for (const SourceFile& header : reproducer.headers) {
            folder.write(header.path, header.text);
        }
        if (reproducer.compiler.empty()) {
            return {};
        }
        std::vector<std::string> command =
            linking_with(place_.libraries.value_or(Toolkit{}), reproducer.nvcc_arguments);
        command.emplace(command.begin(), reproducer.compiler);
        Verification result;
        if (const int code = run_in(folder, in_setting(command), result.output); code != 0) {
            result.agrees = reproducer.crashes_compiler && code > kExitSignalBase &&
                            code <= kExitSignalBase + SIGSYS;
            result.finding =
                result.agrees ? formatted("The compiler died of {}: the bug reproduces.",
                                          signal_name(code - kExitSignalBase))
                : code == kExitOfNotFound
                    ? formatted("It is untried: there was no {} to build it.", reproducer.compiler)
                    : "It did not build.";
        }
        return result;
    }

    Verification run(const VerifyRequest& request, const WorkFolder& folder) const {
        const bool is_script = request.reproducer.compiler.empty();
        if (request.reproducer.crashes_compiler) {
            return {"It was built without a crash: that is NOT how the case ended."};
        }
        if (request.outcome == Outcome::timeout ||
            (request.outcome == Outcome::fault && !place_.allow_faults)) {
            return {formatted("{}It was not run, since it would fault or hang the GPU.",
                              is_script ? "" : "It builds. ")};
        }
        const bool case_was_ok = request.outcome == Outcome::ok;
        // The others may fault the GPU each time.
        const bool repeats = request.repeats && (request.outcome == Outcome::wrong_result ||
                                                 request.outcome == Outcome::refused ||
                                                 request.outcome == Outcome::crash);
        const double until_s = running_seconds() + kRepeatingSeconds;
        Verification result;
        int shown_code = 0;
        do {
            std::vector<std::string> output;
            const int code = run_in(folder, in_setting(request.command, is_script), output);
            if (is_void(code) && result.repeats.runs != 0) {
                break;
            }
            // The first failure is the evidence.
            if (shown_code == 0) {
                shown_code = code;
                result.output = std::move(output);
            }
            result.repeats.runs += is_void(code) ? 0U : 1U;
            result.repeats.failed += is_void(code) || code == 0 ? 0U : 1U;
        } while (repeats && !is_void(shown_code) && result.repeats.runs < kMostRuns &&
                 running_seconds() < until_s);
        const auto [runs, failed] = result.repeats;
        result.agrees = runs != 0 && (failed == 0) == case_was_ok;
        result.finding =
            formatted("It was {}run{}, and exited {}{}: {}", is_script ? "" : "built and ",
                      runs > 1 ? formatted(" {} times", runs) : "", shown_code,
                      runs <= 1            ? ""
                      : failed % runs == 0 ? " each time"
                                           : formatted(" in {} of them", failed),
                      runs == 0        ? "it could not be tried there."
                      : !result.agrees ? "that is NOT how the case ended."
                      : case_was_ok    ? "all was right, as in the case."
                                       : "the bug reproduces.");
        return result;
    }

private:
    std::vector<std::string> in_setting(std::vector<std::string> command,
                                        bool is_script = false) const {
        // Python's packages bring libraries of their own, and the toolkit's folder may have a
        // Python.
        std::vector<std::string> setting = setting_;
        std::erase_if(setting, [&](const std::string& one) {
            return is_script && one.find("PATH=") < one.find('=');
        });
        command.insert(command.begin(), setting.begin(), setting.end());
        return command;
    }

    const VerifyPlace& place_;
    std::optional<Toolkit> toolkit_;
    std::vector<std::string> setting_{"env"};
};

} // namespace

std::vector<Verification> verify_reproducers(const std::vector<VerifyRequest>& requests,
                                             const VerifyPlace& place) {
    constexpr unsigned kMostCompilers = 16;
    const Workshop workshop(place);
    const std::vector<WorkFolder> folders(requests.size());
    std::vector<Verification> results(requests.size());
    in_threads(requests.size(), kMostCompilers, [&](std::size_t at) {
        results[at] = workshop.build(requests[at].reproducer, folders[at]);
    });
    for (std::size_t at = 0; at < requests.size(); ++at) {
        if (results[at].finding.empty()) {
            results[at] = workshop.run(requests[at], folders[at]);
        }
    }
    return results;
}

} // namespace culimit
