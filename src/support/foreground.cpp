#include "support/foreground.h"

#include "support/files.h"
#include "support/log.h"
#include "support/programs.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace culimit {
namespace {

[[noreturn]] void become(std::vector<std::string> words, const Named<std::string>& variables) {
    // NOLINTBEGIN(concurrency-mt-unsafe): the child has one thread.
    for (const auto& [name, value] : variables) {
        value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
    }
    // NOLINTEND(concurrency-mt-unsafe)
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    execvp(pointers.front(), pointers.data());
    const int code = errno == ENOENT ? kExitOfNotFound : kExitOfNotFound - 1;
    complain(formatted("cannot run '{}': {}", words.front(), system_error_text()));
    _exit(code);
}

} // namespace

int run_in_foreground(const std::vector<std::string>& words, const Named<std::string>& variables) {
    sigset_t awaited;
    sigset_t usual;
    sigemptyset(&awaited);
    for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2}) {
        sigaddset(&awaited, signal);
    }
    // Where it is ignored, a child leaves no status.
    std::signal(SIGCHLD, SIG_DFL);
    pthread_sigmask(SIG_BLOCK, &awaited, &usual);
    const pid_t child = fork();
    if (child == 0) {
        pthread_sigmask(SIG_SETMASK, &usual, nullptr);
        become(words, variables);
    }
    if (child < 0) {
        throw CannotTest(formatted("cannot start {}: {}", words.front(), system_error_text()));
    }
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        // The terminal has sent its own to the command as well.
        if (siginfo_t sent{}; sigwaitinfo(&awaited, &sent) > 0 && sent.si_signo != SIGCHLD &&
                              sent.si_code != SI_KERNEL) {
            kill(child, sent.si_signo);
        }
    }
    // The signal that ended the command may still be pending here.
    const timespec no_wait{};
    while (sigtimedwait(&awaited, nullptr, &no_wait) > 0) {
    }
    pthread_sigmask(SIG_SETMASK, &usual, nullptr);
    return WIFEXITED(status) ? WEXITSTATUS(status) : kExitSignalBase + WTERMSIG(status);
}

} // namespace culimit
