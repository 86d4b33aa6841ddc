#include "cli/case_choice.h"
#include "cli/commands.h"
#include "cli/compare_command.h"
#include "cli/node_summary.h"
#include "cli/party.h"
#include "cli/run_launch.h"
#include "cli/side_by_side.h"
#include "output/terminal/console.h"
#include "runner/code_builder.h"
#include "runner/stop.h"
#include "runner/supervisor.h"
#include "support/log.h"

#include <sys/mman.h>

#include <span>

namespace culimit {
namespace {

// None where there is no usable GPU. The run that follows then says why, in a report.
std::vector<std::string> visible_uuids() {
    const std::vector<DeviceFacts> gpus =
        Supervisor({.purpose = Purpose::describe_gpus}, [] {}).start().devices;
    std::vector<std::string> uuids(gpus.size());
    std::transform(gpus.begin(), gpus.end(), uuids.begin(),
                   [](const DeviceFacts& gpu) { return gpu.uuid; });
    return uuids;
}

// A kernel that only the last toolkit refuses is a mistake before the first has run.
void vet_with_later_toolkits(const std::vector<RunRequest*>& requests) {
    const RunRequest& first = *requests.front();
    if (requests.size() == 1 || first.head.options.device == kHostDevice ||
        !calls_users_code(first.scenarios)) {
        return;
    }
    const Stack stack = Supervisor(setup_for(first), [] {}).start();
    if (!stack.failure.empty()) {
        return;
    }
    const DeviceFacts& facts = stack.devices.front();
    for (const RunRequest* const request : std::span(requests).subspan(1)) {
        try {
            CodeBuilder(request->toolkit.value_or(Toolkit{}), architecture_of(facts),
                        request->head.options, [] {})
                .vet(choose_cases(request->scenarios, facts, request->head.options));
        } catch (const CannotTest&) {
            // Its own run says so, in a report.
        }
    }
}

int run_in_turn(const std::vector<RunRequest*>& requests, double budget_s,
                std::optional<Party> party) {
    Budget budget(budget_s);
    const std::unique_ptr<Meeting> meeting =
        party ? std::make_unique<Meeting>(std::move(*party)) : nullptr;
    int code = kExitPassed;
    for (RunRequest* const request : requests) {
        if (request != requests.front()) {
            Console().line();
            if (meeting) {
                meeting->begin_next_run();
            }
        }
        code = worse_exit_code(
            code, launch_run(std::move(*request), budget, meeting.get()).report.exit_code());
    }
    return code;
}

// A run's is kept beside its report. A hunt's findings are in no summary, so they are shown.
void keep_output(const std::string& output, const fs::path& folder, bool is_shown) {
    std::error_code ignored;
    if (is_shown || output.empty() || !fs::is_directory(folder, ignored)) {
        write_all(STDOUT_FILENO, output);
        return;
    }
    try {
        replace_file(folder / "output.txt", output);
    } catch (const CannotTest& error) {
        complain(error.what());
    }
}

// Gives the exit code that stands for all.
int run_each_device(const RunArguments& arguments,
                    const Named<std::vector<RunRequest*>>& by_device) {
    std::vector<std::string> devices;
    std::ranges::transform(by_device, std::back_inserter(devices),
                           [](const auto& entry) { return entry.first; });
    const RunRequest& first = *by_device.front().second.front();
    const bool is_hunt = first.head.options.hunt.has_value();
    const NodeParty party(arguments, first, devices);
    const FileDescriptor lock(memfd_create("culimit-turns", MFD_CLOEXEC));
    std::vector<std::function<int()>> jobs;
    for (const auto& entry : by_device) {
        for (RunRequest* const request :
             devices.size() > 1 ? entry.second : std::vector<RunRequest*>{}) {
            request->shared_lock = formatted("/proc/self/fd/{}", lock.get());
            request->runs_side_by_side = devices.size();
        }
        jobs.emplace_back([&, own = party.of_gpu(jobs.size())] {
            return run_in_turn(entry.second, arguments.budget_s.value_or(kNever), own);
        });
    }
    catch_stop_signals();
    if (jobs.size() == 1) {
        return jobs.front()();
    }
    const JobsEnd end = run_side_by_side(jobs);
    for (std::size_t at = 0; at < jobs.size(); ++at) {
        keep_output(end.outputs[at], by_device[at].second.front()->folder, is_hunt);
    }
    return end.exit_code;
}

} // namespace

int perform(const RunArguments& arguments) {
    check_nodes(arguments);
    std::vector<RunRequest> requests = make_requests(arguments, visible_uuids);
    warn_of(requests.front().head.warnings);
    Named<std::vector<RunRequest*>> by_device;
    std::vector<fs::path> folders;
    for (RunRequest& request : requests) {
        entry_named(by_device, request.head.options.device).push_back(&request);
        folders.push_back(request.folder);
    }
    const bool tests_node =
        by_device.size() > 1 || requests.front().head.options.all_devices.has_value();
    const bool compares_runs =
        requests.size() > by_device.size() || requests.front().head.options.hunt;
    vet_with_later_toolkits(by_device.front().second);

    const int code = run_each_device(arguments, by_device);
    std::erase_if(folders,
                  [](const fs::path& folder) { return !fs::exists(folder / kReportFile); });
    if (folders.size() > 1 && compares_runs && code < kExitSignalBase) {
        show_matrix(folders);
    }
    return tests_node && !folders.empty() ? conclude_node(folders, code) : code;
}

} // namespace culimit
