// A supervisor's hold on one worker. The worker cannot outlive this, or the supervisor.
#pragma once

#include "support/channel.h"
#include "support/files.h"
#include "worker/breadcrumb.h"

#include <atomic>
#include <functional>
#include <memory>
#include <thread>

namespace culimit {

struct WorkerEnd {
    bool timed_out = false;
    // False where even SIGKILL did not end it in time: the driver is stuck.
    bool reaped = true;
    // As waitpid gives it.
    int status = 0;
    // What it was doing.
    Breadcrumb breadcrumb;
    std::vector<std::string> backtrace;
    // The end of what it printed since it was last asked.
    std::string output;
};

class WorkerProcess {
public:
    // `wrapper` is a command that starts the worker in turn. `reap_s` is how
    // long a killed one is waited for. Throws CannotTest.
    explicit WorkerProcess(std::vector<std::string> wrapper = {}, double reap_s = 30);
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess();

    // No answer means that the worker has died or is too slow; `end` then says which.
    // `while_waiting` is called several times a second, and may throw. The time-out starts anew
    // with each beat of a sustained load, and stands still while either process is suspended.
    std::optional<Message> ask(const Message& question, double timeout_s,
                               const std::function<void()>& while_waiting);

    // For a worker that speaks unasked. `await` is for when `listen` has given nothing.
    std::optional<Message> await(double timeout_s, const std::function<void()>& while_waiting);
    void tell(const Message& message);
    std::optional<Message> listen(double timeout_s);
    bool has_gone() const { return !connected_; }

    LoadProgress& load_progress() const { return breadcrumb_->load_progress; }

    // Lets a wrapped worker end by itself, and gives what the wrapper wrote to
    // kWrapperLogDescriptor.
    std::string finish(double timeout_s, const std::function<void()>& while_waiting);

    // Both kill the worker if it still lives; `end` also waits for it.
    void interrupt() const;
    const WorkerEnd& end();

private:
    bool log_output();
    void keep_awake(const std::stop_token& stop);

    FileDescriptor socket_;
    // The worker's standard output and error, which go to the log.
    FileDescriptor output_;
    Channel channel_{-1};
    FileDescriptor breadcrumb_file_;
    FileDescriptor wrapper_log_;
    std::shared_ptr<Breadcrumb> breadcrumb_;
    double reap_s_;
    bool connected_ = true;
    pid_t pid_ = 0;
    WorkerEnd end_;
    std::atomic<bool> is_suspended_ = false;
    std::jthread waker_;
};

} // namespace culimit
