#include "cli/side_by_side.h"

#include "model/result/report.h"
#include "output/terminal/console.h"
#include "runner/stop.h"
#include "support/files.h"
#include "support/suspension.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>
#include <thread>

namespace culimit {
namespace {

[[noreturn]] void become_job(const std::function<int()>& job, pid_t parent, int output) {
    // It then writes its report and ends its worker, as after Ctrl-C.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(output, STDOUT_FILENO);
    int code = kExitCouldNotTest;
    try {
        suspend_with(parent, [] { kill(getpid(), SIGSTOP); });
        code = getppid() == parent ? job() : code;
    } catch (const InputError& error) {
        complain(error);
        code = kExitBadInput;
    } catch (const std::exception& error) {
        complain(error.what());
    }
    _exit(code);
}

} // namespace

JobsEnd run_side_by_side(const std::vector<std::function<int()>>& jobs) {
    const pid_t parent = getpid();
    std::vector<FileDescriptor> outputs;
    std::set<pid_t> running;
    for (const std::function<int()>& job : jobs) {
        FileDescriptor output(memfd_create("culimit-output", MFD_CLOEXEC));
        const pid_t child = output.get() >= 0 ? fork() : -1;
        if (child < 0) {
            throw CannotTest("cannot start a run: " + system_error_text());
        }
        if (child == 0) {
            become_job(job, parent, output.get());
        }
        outputs.push_back(std::move(output));
        running.insert(child);
    }
    Console console;
    JobsEnd end{kExitPassed};
    while (!running.empty()) {
        console.status(
            formatted("{} of {} done", jobs.size() - running.size(), counted(jobs.size(), "GPU")));
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        try {
            stop_if_asked(kNever);
        } catch (const Stop& stop) {
            std::ranges::for_each(running, [&](pid_t child) { kill(child, stop.signal); });
        }
        for (const pid_t child : running) {
            if (is_suspended_child(child)) {
                kill(child, SIGCONT);
            }
        }
        int status = 0;
        if (running.erase(waitpid(-1, &status, WNOHANG)) != 0) {
            end.exit_code = worse_exit_code(end.exit_code, WIFEXITED(status) ? WEXITSTATUS(status)
                                                                             : kExitCouldNotTest);
        }
    }
    for (const FileDescriptor& output : outputs) {
        end.outputs.push_back(read_file(formatted("/proc/self/fd/{}", output.get()), kGiB));
    }
    return end;
}

} // namespace culimit
