#include "cli/run_request.h"

#include "cli/case_choice.h"
#include "runner/hunt/targets.h"
#include "runner/hunt/workload/workload_target.h"
#include "runner/record/run_folder.h"
#include "runner/record/saved_run.h"
#include "scenario/case.h"
#include "scenario/selection.h"
#include "scenario/spec_reader.h"
#include "support/clock.h"
#include "support/version.h"

namespace culimit {
namespace {

void choose_toolkit_of(RunRequest& request, const std::string& name) {
    request.toolkit = named_toolkit(name);
    request.head.options.toolkit =
        request.toolkit && !request.toolkit->root.empty() ? request.toolkit->root : name;
}

void choose_scenarios_of(RunRequest& request, const RunArguments& arguments) {
    if (!request.head.scenarios.empty() && arguments.cases.names.empty()) {
        request.scenarios = read_scenarios(request.head.scenarios);
        return;
    }
    request.scenarios = select_scenarios(arguments.cases.names);
    check_without_device(request.scenarios);
    request.head.scenarios.clear();
    for (const Scenario& scenario : request.scenarios) {
        request.head.scenarios.push_back(scenario.source);
    }
}

void choose_hunt_of(RunRequest& request, const RunArguments& arguments) {
    std::optional<HuntOptions>& earlier = request.head.options.hunt;
    if (!request.head.scenarios.empty() && !earlier) {
        throw InputError(formatted("{}: holds a run and not a hunt; use 'culimit run --resume'",
                                   request.folder.string()));
    }
    HuntOptions& hunt = earlier ? *earlier : earlier.emplace();
    if (!arguments.cases.names.empty()) {
        hunt.names = arguments.cases.names;
    }
    for (std::string& name : hunt.names) {
        if (std::error_code ignored; names_operator_file(name)) {
            if (!fs::is_regular_file(name, ignored)) {
                throw InputError(formatted("there is no file '{}'", name));
            }
            name = fs::absolute(name).lexically_normal();
        }
    }
    if (names_workload(hunt.names)) {
        choose_scenarios_of(request, arguments);
        require_workload(request.scenarios);
    } else {
        hunt_targets(hunt.names);
    }
    hunt.max_faults = arguments.max_faults.value_or(hunt.max_faults);
    hunt.max_cases = arguments.max_cases.value_or(hunt.max_cases);
    if (hunt.max_cases > kMostHuntedCases) {
        throw InputError(formatted("--max-cases {}: the limit is {}", hunt.max_cases,
                                   with_commas(kMostHuntedCases)));
    }
    if (request.journal) {
        request.further_budget_s = arguments.budget_s;
    } else {
        hunt.budget_s = arguments.budget_s.value_or(hunt.budget_s);
    }
}

// A resumed run starts from its journal's head, so that only what the command line changes differs.
// One that never began starts from its report's, which is in --out where no GPU was found.
RunRequest make_request(const RunArguments& arguments, const fs::path& folder,
                        const std::string& toolkit) {
    RunRequest request{.folder = folder};
    if (arguments.resume && !fs::exists(folder / kJournalFile)) {
        const fs::path earlier =
            fs::exists(folder / kReportFile) ? folder : fs::path(arguments.out);
        request.head = head_of_unbegun_run(earlier).value_or(RunHead{});
    } else if (arguments.resume) {
        request.journal = Journal::lock(folder / kJournalFile);
        request.earlier = read_journal(folder / kJournalFile);
        request.head = request.earlier.head;
    }
    RunHead& head = request.head;
    head.format = kFormat;
    head.version = culimit_version();
    head.command = arguments.command;
    head.started = utc_now("%FT%TZ");
    head.seed = arguments.seed.value_or(head.seed);
    apply(arguments.cases, head.options);
    head.options.repeat = arguments.repeat.value_or(head.options.repeat);
    if (arguments.timeout_s) {
        head.options.timeout_s = arguments.timeout_s;
    }
    if (arguments.duration_s) {
        head.options.duration_s = arguments.duration_s;
    }
    if (arguments.max_temperature_c) {
        head.options.max_temperature_c = arguments.max_temperature_c;
    }
    if (head.options.max_temperature_c && head.options.device == kHostDevice) {
        throw InputError("--max-temperature: the host device has no temperature");
    }
    if (!arguments.require.empty()) {
        head.options.require = arguments.require;
    }
    if (!arguments.sanitize.empty()) {
        try {
            head.options.sanitize = parse_name<SanitizerTool>("tool", arguments.sanitize);
        } catch (const ValueError& error) {
            throw InputError(formatted("--sanitize: {}", error.what()));
        }
    }
    head.options.node = arguments.node.value_or(head.options.node);
    head.options.strict |= arguments.strict;
    if (!arguments.cases.known.empty()) {
        head.known_lists = read_known_lists(arguments.cases);
    }
    request.known_faults = read_known_faults(head.known_lists);
    choose_toolkit_of(request, toolkit.empty() ? head.options.toolkit : toolkit);
    arguments.is_hunt || head.options.hunt ? choose_hunt_of(request, arguments)
                                           : choose_scenarios_of(request, arguments);
    head.warnings = warnings_of(request.scenarios);
    return request;
}

// "results/x/" and "results/x" are one folder.
fs::path tidied(const std::string& folder) {
    const fs::path path(folder);
    return path.has_filename() || !path.has_relative_path() ? path : path.parent_path();
}

// A run's folder may stand where a scenario would.
void find_resumed_folder(RunArguments& arguments) {
    if (arguments.out.empty() && arguments.cases.names.size() == 1) {
        arguments.out = std::exchange(arguments.cases.names, {}).front();
    }
    if (arguments.out.empty()) {
        throw InputError(
            formatted("--resume: name the run's folder, as in 'culimit {} --resume results/RUN'",
                      arguments.is_hunt ? "hunt" : "run"));
    }
    if (runs_in(arguments.out).empty()) {
        throw InputError(formatted(
            "--resume: {} holds no {}, so there is no run to finish; name the run's folder",
            arguments.out, kJournalFile));
    }
}

// With a space for its "=", the tool of --sanitize stands among the scenarios.
void find_sanitizer_tool(RunArguments& arguments) {
    const auto flag = std::find(arguments.command.begin(), arguments.command.end(), "--sanitize");
    if (arguments.command.end() - flag > 1 &&
        contains(all_names<SanitizerTool>(), lowered(flag[1]))) {
        arguments.sanitize = flag[1];
        std::erase(arguments.cases.names, flag[1]);
    }
}

std::string device_label(const std::string& device) {
    return std::isdigit(static_cast<u8>(device.front())) != 0 ? "gpu" + device
                                                              : folder_label(device);
}

std::vector<RunRequest> request_each(RunArguments arguments, std::vector<std::string> devices,
                                     fs::path parent) {
    const std::string named = arguments.cases.device.value_or(RunOptions{}.device);
    devices.resize(std::max<std::size_t>(devices.size(), 1), named);
    arguments.toolkits.resize(std::max<std::size_t>(arguments.toolkits.size(), 1));
    std::vector<RunRequest> requests;
    std::vector<std::string> names;
    for (const std::string& device : devices) {
        arguments.cases.device = device;
        for (const std::string& toolkit : arguments.toolkits) {
            const std::string stem = folder_label(
                formatted("{} {}", device_label(device), tidied(toolkit).filename().string()));
            std::string name = stem;
            for (int number = 2; contains(names, name); ++number) {
                name = formatted("{}-{}", stem, number);
            }
            names.push_back(name);
            requests.push_back(make_request(arguments, parent / name, toolkit));
        }
    }
    if (parent.empty()) {
        parent = make_default_folder(device_label(named));
        for (RunRequest& request : requests) {
            request.folder = parent / request.folder;
        }
    }
    return requests;
}

// A GPU that has vanished must not be forgotten. Its run then says that it cannot go on.
void add_runs_of_absent_gpus(std::vector<RunRequest>& requests, RunArguments arguments,
                             const std::vector<std::string>& gpus, const fs::path& parent) {
    arguments.cases.device.reset();
    for (const fs::path& folder : runs_in(parent)) {
        const auto is_its_own = [&](const std::string& gpu) {
            return folder.filename().string().starts_with(device_label(gpu));
        };
        if (folder != parent && std::ranges::none_of(gpus, is_its_own)) {
            requests.push_back(make_request(arguments, folder, ""));
        }
    }
}

} // namespace

std::vector<RunRequest> make_requests(const RunArguments& arguments,
                                      const std::function<std::vector<std::string>()>& find_gpus) {
    RunArguments given = arguments;
    find_sanitizer_tool(given);
    if (given.resume) {
        find_resumed_folder(given);
        if (const std::optional<RunHead> head = head_of_unbegun_run(given.out)) {
            given.cases.device = given.cases.device.value_or(head->options.device);
        }
    }
    const std::vector<std::string> gpus =
        given.cases.device == kAllDevices && find_gpus ? find_gpus() : std::vector<std::string>{};
    const fs::path out = tidied(given.out);
    std::vector<RunRequest> requests;
    if (given.toolkits.size() > 1 || !gpus.empty()) {
        requests = request_each(given, gpus, out);
        if (given.resume && !gpus.empty()) {
            add_runs_of_absent_gpus(requests, given, gpus, out);
        }
    } else {
        for (const fs::path& folder : given.resume ? runs_in(out) : std::vector{out}) {
            requests.push_back(
                make_request(given, folder, given.toolkits.empty() ? "" : given.toolkits.front()));
        }
    }
    const std::optional<Baseline> baseline = read_baseline(given.baseline);
    const std::optional<Spec> spec = read_spec(given.spec);
    for (RunRequest& request : requests) {
        if (spec) {
            request.head.spec = spec;
        }
        if (!gpus.empty()) {
            request.head.options.all_devices = true;
        }
        if (baseline) {
            request.head.baseline = baseline;
        }
        if (!given.resume && !request.folder.empty()) {
            require_no_run_in(request.folder);
        }
        if (request.folder != out) {
            request.parent = out;
        }
    }
    return requests;
}

} // namespace culimit
