#include "cli/commands.h"
#include "cli/compare_command.h"
#include "cli/run_launch.h"
#include "cli/side_by_side.h"
#include "runner/stop.h"
#include "runner/supervisor.h"
#include "support/clock.h"
#include "terminal/console.h"

#include <map>

namespace culimit {
namespace {

// None where there is no usable GPU. The run that follows then says why, in a report.
std::vector<std::string> visible_gpus() {
    Supervisor supervisor({.purpose = Purpose::describe_gpus}, [] {});
    std::vector<std::string> uuids;
    for (const DeviceFacts& gpu : supervisor.start().devices) {
        uuids.push_back(gpu.uuid);
    }
    return uuids;
}

int run_in_turn(const std::vector<RunRequest*>& requests, double deadline) {
    int code = kExitPassed;
    for (RunRequest* const request : requests) {
        if (request != requests.front()) {
            Console().line();
        }
        code = worse_exit_code(code, launch_run(std::move(*request), deadline).report.exit_code());
    }
    return code;
}

} // namespace

int perform(const RunArguments& arguments) {
    const double deadline = monotonic_seconds() + arguments.budget_s.value_or(kNever);
    std::vector<RunRequest> requests = make_requests(
        arguments,
        arguments.cases.device == kAllDevices ? visible_gpus() : std::vector<std::string>{});
    std::map<std::string, std::vector<RunRequest*>> by_device;
    std::vector<fs::path> folders;
    for (RunRequest& request : requests) {
        by_device[request.head.options.device].push_back(&request);
        folders.push_back(request.folder);
    }
    std::vector<std::function<int()>> jobs;
    jobs.reserve(by_device.size());
    for (const auto& entry : by_device) {
        jobs.emplace_back([&entry, deadline] { return run_in_turn(entry.second, deadline); });
    }
    catch_stop_signals();
    const int code = jobs.size() == 1 ? jobs.front()() : run_side_by_side(jobs);
    std::erase_if(folders,
                  [](const fs::path& folder) { return !fs::exists(folder / kReportFile); });
    if (folders.size() > 1 && code < kExitSignalBase) {
        show_matrix(folders);
    }
    return code;
}

} // namespace culimit
