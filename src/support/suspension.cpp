#include "support/suspension.h"

#include "support/files.h"
#include "support/text.h"

#include <sys/wait.h>

#include <thread>

namespace culimit {

void suspend_with(pid_t leader, std::function<void()> suspend) {
    std::thread([file = formatted("/proc/{}/stat", leader), suspend = std::move(suspend)] {
        for (;;) {
            std::this_thread::sleep_for(kSuspensionLookInterval);
            // The state follows the process's name, which is in brackets.
            const std::string line = joined(read_lines(file), " ");
            if (line.substr(line.rfind(')') + 1).starts_with(" T")) {
                suspend();
            }
        }
    }).detach();
}

bool is_suspended_child(pid_t child) {
    siginfo_t stop{};
    return waitid(P_PID, static_cast<id_t>(child), &stop, WSTOPPED | WNOHANG | WNOWAIT) == 0 &&
           stop.si_pid != 0 && (stop.si_status == SIGSTOP || stop.si_status == SIGTSTP);
}

} // namespace culimit
