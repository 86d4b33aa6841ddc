#include "worker/worker.h"

#include "support/channel.h"
#include "support/files.h"
#include "support/host_memory.h"
#include "support/suspension.h"
#include "worker/compiler/compiler_process.h"
#include "worker/nvml/watcher.h"
#include "worker/open_stack.h"
#include "worker/queue/lanes.h"
#include "worker/user_code/heap_hooks.h"

#include <execinfo.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace culimit {
namespace {

Breadcrumb* shared_breadcrumb = nullptr;

// The backtrace follows the breadcrumb in its file.
void note_crash(int signal, siginfo_t* info, void* /*context*/) {
    shared_breadcrumb->has_crashed = true;
    if (private_breadcrumb != nullptr) {
        shared_breadcrumb->copy_activity(*private_breadcrumb);
    }
    // A signal that a process sent has no address.
    if (info->si_code > 0 && (signal == SIGSEGV || signal == SIGBUS)) {
        shared_breadcrumb->fault_address = reinterpret_cast<u64>(info->si_addr);
    }
    std::array<void*, 48> frames{};
    lseek(kBreadcrumbDescriptor, sizeof(Breadcrumb), SEEK_SET);
    backtrace_symbols_fd(frames.data(), backtrace(frames.data(), frames.size()),
                         kBreadcrumbDescriptor);
    std::raise(signal);
}

Breadcrumb& attach_breadcrumb() {
    void* const memory = mmap(nullptr, sizeof(Breadcrumb), PROT_READ | PROT_WRITE, MAP_SHARED,
                              kBreadcrumbDescriptor, 0);
    if (memory == MAP_FAILED) {
        throw InputError(formatted("{} is for culimit's own use", kWorkerArgument));
    }
    shared_breadcrumb = static_cast<Breadcrumb*>(memory);
    struct sigaction action {};
    action.sa_sigaction = note_crash;
    action.sa_flags = static_cast<int>(SA_SIGINFO | SA_RESETHAND);
    for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL}) {
        sigaction(signal, &action, nullptr);
    }
    // Its first call loads the unwinder, which a signal handler must not do.
    void* frame = nullptr;
    backtrace(&frame, 1);
    return *shared_breadcrumb;
}

// A sanitizer stands between this worker and its supervisor, so that the signal of a parent's death
// would not reach it.
void end_with_supervisor() {
    std::thread([] {
        pollfd channel{kChannelDescriptor, POLLHUP};
        while (poll(&channel, 1, -1) <= 0) {
        }
        kill(0, SIGKILL);
    }).detach();
}

void answer_compile(const WorkerSetup& setup, const Channel& channel) {
    // Line information would hold the folder's path, and the code goes into bug filings.
    fs::current_path("/");
    const Compilation compilation = compile(setup.request.value(), setup.toolkit.value());
    channel.send(to_json_text(compilation), compilation.binary);
}

Execution obey(const CaseRequest& request, const Message& message, Executor& executor,
               const DeviceFacts& facts) {
    try {
        return executor.run(
            request.only_loads
                ? Plan{.faults_only = true, .subject = CodeSubject{request.job.call.value()}}
                : make_plan(request.job, facts),
            request.timed, attached_code(request, message.attachment));
    } catch (const std::exception& error) {
        return {.seen = {.reason = error.what()}, .harness_error = true};
    }
}

// The threads of the lanes cannot be joined, so it ends the process.
[[noreturn]] void serve_queue(CaseRequest first, Channel& channel, Lanes& lanes) {
    for (CaseRequest request = std::move(first);;) {
        for (QueuedJob& job : request.queued) {
            lanes.add(std::move(job));
        }
        const std::optional<Message> message = channel.receive(false);
        if (!message) {
            std::_Exit(kExitPassed);
        }
        request = from_json_text<CaseRequest>(message->text);
    }
}

void serve(Channel& channel, OpenStack& open, Executor& executor, Breadcrumb& breadcrumb) {
    Device& device = *open.device;
    std::optional<Previewer> previewer;
    for (;;) {
        breadcrumb.enter("waiting for a case", Site::host_code, false);
        const std::optional<Message> message = channel.receive();
        if (!message) {
            return;
        }
        auto request = from_json_text<CaseRequest>(message->text);
        if (!request.queued.empty()) {
            Lanes lanes(device, executor, open.libraries, breadcrumb, channel);
            serve_queue(std::move(request), channel, lanes);
        } else if (!request.operators.empty()) {
            channel.send(to_json_text(executor.load_operators(request.operators)));
        } else if (request.only_previews) {
            breadcrumb.enter(kPreviewing, Site::host_code, true);
            Previewer& asked = previewer ? *previewer : previewer.emplace(device, open.libraries);
            channel.send(to_json_text(asked.preview(make_plan(request.job, device.facts()))));
        } else {
            const Execution execution = obey(request, *message, executor, device.facts());
            channel.send(to_json_text(execution), execution.cubin);
        }
    }
}

} // namespace

int worker_main(PythonCallback python) {
    prctl(PR_SET_NAME, "culimit-worker");
    Breadcrumb& breadcrumb = attach_breadcrumb();
    suspend_with(breadcrumb.supervisor, [&breadcrumb] {
        breadcrumb.awaits_supervisor = true;
        // Its group holds any wrapper and any compiler too.
        kill(0, SIGSTOP);
    });
    // A compiler, or a process that a user's code starts, must not keep the channel open.
    fcntl(kChannelDescriptor, F_SETFD, FD_CLOEXEC);
    // What a user's code prints must reach the log, even if it then crashes.
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    Channel channel(kChannelDescriptor);
    std::optional<Message> message = channel.receive();
    if (!message) {
        return kExitCouldNotTest;
    }
    const auto setup = from_json_text<WorkerSetup>(message->text);
    for (const auto& [name, value] : setup.variables) {
        setenv(name.c_str(), value.c_str(), 1); // NOLINT(concurrency-mt-unsafe): none reads it yet.
    }
    if (setup.purpose == Purpose::compile) {
        breadcrumb.enter("compiling", Site::host_code, false);
        answer_compile(setup, channel);
        return kExitPassed;
    }
    if (setup.purpose == Purpose::keep_compiling) {
        serve_compilations(setup, channel);
        return kExitPassed;
    }
    if (setup.purpose == Purpose::watch) {
        watch_card(setup.device, channel);
        return kExitPassed;
    }
    if (setup.sanitizes) {
        end_with_supervisor();
    }
    OpenStack open;
    std::optional<Executor> executor;
    try {
        open_stack(setup, std::move(message->attachment), breadcrumb, open);
        if (open.device) {
            executor.emplace(*open.device, open.libraries, breadcrumb, python);
        }
    } catch (const DeviceError& error) {
        open.stack.lacks_memory = error.kind == DeviceError::Kind::out_of_memory;
        open.stack.failure = error.what();
    } catch (const std::exception& error) {
        open.stack.failure = error.what();
    }
    if (!open.stack.failure.empty()) {
        open.stack.failure += address_limit_remark();
    }
    channel.send(to_json_text(open.stack), open.image);
    if (executor) {
        serve(channel, open, *executor, breadcrumb);
        abandon_hooked_heap();
    }
    return kExitPassed;
}

} // namespace culimit
