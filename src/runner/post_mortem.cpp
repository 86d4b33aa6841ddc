#include "runner/post_mortem.h"

#include "model/data/boundary.h"
#include "model/user_code/signature.h"
#include "runner/stop.h"
#include "support/programs.h"

#include <sys/wait.h>

namespace culimit {
namespace {

int fatal_signal(const WorkerEnd& end) {
    return WIFSIGNALED(end.status) ? WTERMSIG(end.status) : 0;
}

// Names the element that the faulting address would be, in the buffer nearest to it.
void locate_fault(const Breadcrumb& breadcrumb, const Plan& plan, Observation& seen) {
    i128 least = kLargestSize;
    for (BufferId id = 0; id < plan.buffers.size(); ++id) {
        const Buffer& buffer = plan.buffers[id];
        const auto size = static_cast<i64>(size_of(buffer.type));
        const i128 offset = i128{breadcrumb.fault_address} - breadcrumb.buffers.at(id);
        const i128 distance = std::max({-offset, offset - buffer.bytes, i128{0}});
        if (!buffer.is_returned && distance < least &&
            distance <= MemoryRequest{buffer.bytes, size_of(buffer.type)}.reach()) {
            least = distance;
            seen.buffer = buffer.name;
            seen.first_bad = static_cast<i64>((offset < 0 ? offset - size + 1 : offset) / size);
            seen.boundary =
                nearest_boundary(*seen.first_bad, buffer.capacity(), size_of(buffer.type));
        }
    }
    if (seen.first_bad) {
        seen.reason += formatted(", at index {} of '{}' ({})", with_commas(*seen.first_bad),
                                 seen.buffer, seen.boundary);
    }
}

} // namespace

std::string describe_end(const WorkerEnd& end, double timeout_s) {
    const int signal = fatal_signal(end);
    const std::string how =
        end.timed_out       ? "no answer within " + human_seconds(timeout_s)
        : signal == SIGKILL ? "the worker was killed from outside, perhaps for lack of host memory,"
        : signal != 0       ? "the worker died of " + signal_name(signal)
                      : formatted("the worker exited with status {}", WEXITSTATUS(end.status));
    return formatted("{} while {}", how, end.breadcrumb.doing());
}

std::string last_words(const WorkerEnd& end) {
    const std::string words = replaced(trimmed(end.output), "\n", " ");
    return words.empty() ? "" : formatted("; it last printed \"{}\"", words);
}

Execution post_mortem(const WorkerEnd& end, double timeout_s, const Plan& plan, DeviceKind kind) {
    const Breadcrumb& breadcrumb = end.breadcrumb;
    Execution execution{.seen = {Outcome::timeout, describe_end(end, timeout_s)},
                        .harness_error = !breadcrumb.subject};
    if (end.timed_out) {
        execution.hurt_device = breadcrumb.site == Site::device;
        return execution;
    }
    constexpr std::string_view kUndefined = "undefined symbol: ";
    if (const std::size_t at = end.output.rfind(kUndefined);
        plan.call() != nullptr && at != std::string::npos &&
        WEXITSTATUS(end.status) == kExitOfNotFound) {
        return {.seen = {.reason = formatted(
                             "it called {}, which its file does not define; link that library or "
                             "file too, as 'options' can",
                             demangled(trimmed(end.output.substr(at + kUndefined.size()))))},
                .harness_error = true};
    }
    const int signal = fatal_signal(end);
    execution.seen.outcome = Outcome::crash;
    execution.seen.backtrace = end.backtrace;
    execution.seen.error = signal != 0 ? signal_name(signal) : "";
    execution.harness_error |= signal == SIGKILL;
    const bool in_host_kernel = breadcrumb.site == Site::device && kind == DeviceKind::host;
    const bool in_function =
        breadcrumb.site == Site::device && plan.call() != nullptr && !plan.call()->is_kernel();
    if (breadcrumb.fault_address != 0 &&
        (in_host_kernel || in_function || breadcrumb.site == Site::host_access)) {
        locate_fault(breadcrumb, plan, execution.seen);
        if (in_host_kernel && (!in_function || execution.seen.first_bad)) {
            // As a GPU would report it, so that one scenario serves both devices.
            execution.seen.outcome = Outcome::fault;
            execution.seen.error = "CUDA_ERROR_ILLEGAL_ADDRESS";
            execution.hurt_device = true;
        } else if (in_function && execution.seen.first_bad) {
            execution.seen.reason +=
                ". That memory is the GPU's; test code for the CPU with --device host";
        }
    }
    execution.seen.reason += plan.call() != nullptr ? last_words(end) : "";
    return execution;
}

} // namespace culimit
