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
#include <map>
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

int run_side_by_side(const std::vector<std::function<int()>>& jobs) {
    const pid_t parent = getpid();
    std::map<pid_t, FileDescriptor> outputs;
    for (const std::function<int()>& job : jobs) {
        FileDescriptor output(memfd_create("culimit-output", MFD_CLOEXEC));
        const pid_t child = output.get() >= 0 ? fork() : -1;
        if (child < 0) {
            throw CannotTest("cannot start a run: " + system_error_text());
        }
        if (child == 0) {
            become_job(job, parent, output.get());
        }
        outputs.emplace(child, std::move(output));
    }
    Console console;
    int code = kExitPassed;
    while (!outputs.empty()) {
        console.status(
            formatted("{} of {} done", jobs.size() - outputs.size(), counted(jobs.size(), "GPU")));
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        try {
            stop_if_asked(kNever);
        } catch (const Stop& stop) {
            std::for_each(outputs.begin(), outputs.end(),
                          [&](const auto& running) { kill(running.first, stop.signal); });
        }
        for (const auto& [child, output] : outputs) {
            if (is_suspended_child(child)) {
                kill(child, SIGCONT);
            }
        }
        int status = 0;
        if (const auto ended = outputs.extract(waitpid(-1, &status, WNOHANG))) {
            console.status({});
            write_all(STDOUT_FILENO,
                      read_file(formatted("/proc/self/fd/{}", ended.mapped().get()), kGiB) + '\n');
            code =
                worse_exit_code(code, WIFEXITED(status) ? WEXITSTATUS(status) : kExitCouldNotTest);
        }
    }
    return code;
}

} // namespace culimit
