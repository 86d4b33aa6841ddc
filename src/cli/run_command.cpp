#include "cli/case_choice.h"
#include "cli/commands.h"
#include "cli/compare_command.h"
#include "cli/fleet_command.h"
#include "cli/run_launch.h"
#include "cli/side_by_side.h"
#include "output/terminal/console.h"
#include "runner/code_builder.h"
#include "runner/stop.h"
#include "runner/supervisor.h"
#include "support/log.h"

#include <sys/mman.h>

#include <map>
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

int run_in_turn(const std::vector<RunRequest*>& requests, double budget_s) {
    Budget budget(budget_s);
    int code = kExitPassed;
    for (RunRequest* const request : requests) {
        if (request != requests.front()) {
            Console().line();
        }
        code = worse_exit_code(code, launch_run(std::move(*request), budget).report.exit_code());
    }
    return code;
}

} // namespace

int perform(const RunArguments& arguments) {
    const double budget_s = arguments.budget_s.value_or(kNever);
    std::vector<RunRequest> requests = make_requests(arguments, visible_uuids);
    warn_of(requests.front().head.warnings);
    std::map<std::string, std::vector<RunRequest*>> by_device;
    std::vector<fs::path> folders;
    for (RunRequest& request : requests) {
        by_device[request.head.options.device].push_back(&request);
        folders.push_back(request.folder);
    }
    const bool tests_node =
        by_device.size() > 1 || requests.front().head.options.all_devices.has_value();
    const FileDescriptor lock(memfd_create("culimit-turns", MFD_CLOEXEC));
    for (RunRequest& request : requests) {
        if (by_device.size() > 1) {
            request.shared_lock = formatted("/proc/self/fd/{}", lock.get());
        }
    }
    vet_with_later_toolkits(by_device.begin()->second);
    std::vector<std::function<int()>> jobs;
    jobs.reserve(by_device.size());
    for (const auto& entry : by_device) {
        jobs.emplace_back([&entry, budget_s] { return run_in_turn(entry.second, budget_s); });
    }
    catch_stop_signals();
    const int code = jobs.size() == 1 ? jobs.front()() : run_side_by_side(jobs);
    std::erase_if(folders,
                  [](const fs::path& folder) { return !fs::exists(folder / kReportFile); });
    if (code >= kExitSignalBase || folders.empty()) {
        return code;
    }
    if (folders.size() > 1) {
        show_matrix(folders);
    }
    return tests_node ? worse_exit_code(code, show_node(folders)) : code;
}

} // namespace culimit
