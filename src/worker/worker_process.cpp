#include "worker/worker_process.h"

#include "support/clock.h"
#include "support/log.h"
#include "support/suspension.h"
#include "support/text.h"
#include "worker/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <csignal>
#include <sstream>

namespace culimit {
namespace {

constexpr int kPollMilliseconds = 100;
constexpr std::size_t kKeptOutput = 600;

void require(bool succeeded) {
    if (!succeeded) {
        throw CannotTest("cannot start a worker: " + system_error_text());
    }
}

std::string read_from(int file, off_t offset, u64 most) {
    std::string text(most, '\0');
    text.resize(static_cast<std::size_t>(
        std::max<ssize_t>(0, pread(file, text.data(), text.size(), offset))));
    return text;
}

std::vector<std::string> read_backtrace(int breadcrumb_file) {
    std::vector<std::string> frames;
    std::istringstream lines(read_from(breadcrumb_file, sizeof(Breadcrumb), 16 * kKiB));
    for (std::string line; std::getline(lines, line);) {
        frames.push_back(line);
    }
    return frames;
}

[[noreturn]] void become_worker(pid_t supervisor, int socket, int breadcrumb, int wrapper_log,
                                int output, const std::vector<char*>& command) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // Ctrl-C, or a batch system's signal to every process, is for the supervisor to act on.
    setpgid(0, 0);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        std::signal(signal, SIG_IGN);
    }
    // A core file would hold all of a case's memory.
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    // By way of higher numbers, since the descriptors may stand in each other's places.
    const auto raised = [](int descriptor) {
        return fcntl(descriptor, F_DUPFD_CLOEXEC, kWrapperLogDescriptor + 1);
    };
    for (const auto& [from, to] :
         {std::pair(raised(socket), kChannelDescriptor),
          std::pair(raised(breadcrumb), kBreadcrumbDescriptor),
          std::pair(raised(wrapper_log), kWrapperLogDescriptor),
          std::pair(raised(output), STDOUT_FILENO), std::pair(raised(output), STDERR_FILENO)}) {
        dup2(from, to);
    }
    if (getppid() == supervisor) {
        execvp(command.front(), command.data());
    }
    _exit(kExitCouldNotTest);
}

} // namespace

WorkerProcess::WorkerProcess(std::vector<std::string> wrapper, double reap_s) : reap_s_(reap_s) {
    std::array<int, 2> ends{};
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
    socket_ = FileDescriptor(ends[0]);
    const FileDescriptor far_socket(ends[1]);
    channel_ = Channel(socket_.get());

    require(pipe2(ends.data(), O_CLOEXEC) == 0);
    output_ = FileDescriptor(ends[0]);
    const FileDescriptor far_output(ends[1]);
    fcntl(output_.get(), F_SETFL, O_NONBLOCK);

    const FileDescriptor& shared = breadcrumb_file_ =
        FileDescriptor(memfd_create("culimit-breadcrumb", MFD_CLOEXEC));
    require(shared.get() >= 0 && ftruncate(shared.get(), sizeof(Breadcrumb)) == 0);
    void* const memory =
        mmap(nullptr, sizeof(Breadcrumb), PROT_READ | PROT_WRITE, MAP_SHARED, shared.get(), 0);
    require(memory != MAP_FAILED);
    breadcrumb_ = {new (memory) Breadcrumb,
                   [](Breadcrumb* mapped) { munmap(mapped, sizeof(Breadcrumb)); }};
    breadcrumb_->enter("starting", Site::host_code, false);

    wrapper_log_ = FileDescriptor(memfd_create("culimit-wrapper-log", MFD_CLOEXEC));
    require(wrapper_log_.get() >= 0);
    std::vector<std::string> words = std::move(wrapper);
    constexpr const char* kSelf = "/proc/self/exe";
    words.emplace_back(words.empty() ? fs::path(kSelf) : fs::read_symlink(kSelf));
    words.emplace_back(kWorkerArgument);
    std::vector<char*> command(words.size() + 1);
    std::transform(words.begin(), words.end(), command.begin(),
                   [](std::string& word) { return word.data(); });

    const pid_t supervisor = breadcrumb_->supervisor = getpid();
    const pid_t child = fork();
    require(child >= 0);
    if (child == 0) {
        become_worker(supervisor, far_socket.get(), shared.get(), wrapper_log_.get(),
                      far_output.get(), command);
    }
    pid_ = child;
    waker_ = std::jthread([this](const std::stop_token& stop) { keep_awake(stop); });
    log_line(formatted("worker {} started", pid_));
}

WorkerProcess::~WorkerProcess() {
    end();
}

// In a thread, since the supervisor may be blocked in sending to a worker that is suspended.
void WorkerProcess::keep_awake(const std::stop_token& stop) {
    std::mutex unshared;
    std::unique_lock lock(unshared);
    std::condition_variable_any sleeper;
    while (!sleeper.wait_for(lock, stop, kSuspensionLookInterval,
                             [&] { return stop.stop_requested(); })) {
        is_suspended_ = is_suspended_child(pid_);
        if (is_suspended_ && breadcrumb_->awaits_supervisor) {
            breadcrumb_->awaits_supervisor = false;
            kill(-pid_, SIGCONT);
        }
    }
}

std::optional<Message> WorkerProcess::ask(const Message& question, double timeout_s,
                                          const std::function<void()>& while_waiting) {
    load_progress() = {};
    end_.output.clear();
    tell(question);
    return await(timeout_s, while_waiting);
}

std::optional<Message> WorkerProcess::await(double timeout_s,
                                            const std::function<void()>& while_waiting) {
    u64 heartbeats = 0;
    double deadline = running_seconds() + timeout_s;
    std::array<pollfd, 2> watched{{{socket_.get(), POLLIN}, {output_.get(), POLLIN}}};
    bool connected = true;
    channel_.linger();
    for (double looked_s = running_seconds(); connected;) {
        const double before_s = std::exchange(looked_s, running_seconds());
        deadline += is_suspended_ ? looked_s - before_s : 0;
        const int wait_ms = static_cast<int>(
            std::clamp<double>(std::ceil((deadline - looked_s) * 1000), 0, kPollMilliseconds));
        const bool ready = poll(watched.data(), watched.size(), wait_ms) > 0;
        if (ready && watched[1].revents != 0 && !log_output()) {
            watched[1].fd = -1;
        }
        connected = !ready || watched[0].revents == 0 || channel_.pull();
        if (std::optional<Message> answer = channel_.take()) {
            return answer;
        }
        while_waiting();
        if (load_progress().heartbeats != heartbeats) {
            heartbeats = load_progress().heartbeats;
            deadline = running_seconds() + timeout_s;
        } else if (connected && wait_ms == 0) {
            // Only after a last look, since the answer may have come while this process was busy.
            end_.timed_out = true;
            break;
        }
    }
    return std::nullopt;
}

void WorkerProcess::tell(const Message& message) {
    channel_.send(message.text, message.attachment);
}

std::optional<Message> WorkerProcess::listen(double timeout_s) {
    std::optional<Message> message = channel_.take();
    if (!message && connected_ &&
        channel_.has_news_within(static_cast<int>(std::ceil(1000 * std::max(0.0, timeout_s))))) {
        connected_ = channel_.pull();
        message = channel_.take();
    }
    return message;
}

std::string WorkerProcess::finish(double timeout_s, const std::function<void()>& while_waiting) {
    shutdown(socket_.get(), SHUT_WR);
    const double deadline = running_seconds() + timeout_s;
    siginfo_t ended{};
    while (waitid(P_PID, static_cast<id_t>(pid_), &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           ended.si_pid == 0 && running_seconds() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        log_output();
        while_waiting();
    }
    return read_from(wrapper_log_.get(), 0, 4 * kMiB);
}

void WorkerProcess::interrupt() const {
    if (pid_ != 0) {
        // One that is already dying keeps its own status.
        kill(pid_, SIGKILL);
        // Its group holds the worker that a wrapper started.
        kill(-pid_, SIGKILL);
    }
}

const WorkerEnd& WorkerProcess::end() {
    if (pid_ == 0) {
        return end_;
    }
    waker_ = {};
    interrupt();
    const double deadline = running_seconds() + reap_s_;
    while (end_.reaped && waitpid(pid_, &end_.status, WNOHANG) == 0) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        end_.reaped = running_seconds() < deadline;
    }
    end_.breadcrumb = *breadcrumb_;
    end_.backtrace = read_backtrace(breadcrumb_file_.get());
    log_output();
    log_line(formatted("worker {} {}", std::exchange(pid_, 0),
                       end_.reaped ? "ended" : "could not be ended"));
    return end_;
}

bool WorkerProcess::log_output() {
    std::array<char, 64 * kKiB> block;
    const ssize_t got = read(output_.get(), block.data(), block.size());
    if (got > 0) {
        end_.output.append(block.data(), static_cast<std::size_t>(got));
        end_.output.erase(0, end_.output.size() - std::min(end_.output.size(), kKeptOutput));
        log_line(formatted("worker {} wrote: {}", pid_,
                           trimmed({block.data(), static_cast<std::size_t>(got)})));
    }
    return got != 0;
}

} // namespace culimit
