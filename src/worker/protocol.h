// What a supervisor and its worker say to each other. A WorkerSetup is answered by a Stack, and
// then each CaseRequest by an Execution, a Preview, or a QueueAnswer for each job that it queues. A
// setup that asks to compile is answered by a Compilation alone, and one that asks to watch by
// Readings. After one that asks to keep compiling, each source is answered by a CompiledUnit.
#pragma once

#include "model/operators/declaration.h"
#include "model/plan/safety.h"
#include "model/result/environment.h"
#include "model/result/observation.h"
#include "model/result/preview.h"
#include "model/result/reading.h"
#include "probes/job.h"
#include "support/json_text.h"
#include "worker/cuda/inventory.h"
#include "worker/toolkit/kernel_image.h"
#include "worker/user_code/compilation.h"

namespace culimit {

inline constexpr std::string_view kHostDevice = "host";

enum class Purpose { run_cases, describe_gpus, describe_toolkit, compile, keep_compiling, watch };

constexpr auto names_of(Purpose /*tag*/) {
    return std::to_array<std::string_view>(
        {"run_cases", "describe_gpus", "describe_toolkit", "compile", "keep_compiling", "watch"});
}

struct WorkerSetup {
    Purpose purpose = Purpose::run_cases;
    // As --device takes it.
    std::string device;
    // With none, the worker chooses among those it finds. One with no libraries is the fatbin.
    std::optional<Toolkit> toolkit;
    // The libraries to load at once, so that the report can name them.
    std::vector<std::string> libraries;
    // The optional groups of built-in kernels that the cases need.
    std::vector<std::string> kernel_groups;
    // For DeviceFacts::usable_memory.
    SafetyLimits safety;
    // Describes the attached kernel image, which an earlier worker built.
    std::optional<ToolkitInfo> built;
    // Whether cases will be run under the sanitizer too.
    bool sanitizes = false;
    std::optional<CompileRequest> request;
    // The run has all the other GPUs too.
    bool has_peers = false;
    // The interpreter that is the worker for cases in Python.
    std::string python;
    // For the worker to add to its environment.
    Named<std::string> variables;

    static void fields(auto& self, auto&& visit) {
        visit("has_peers", self.has_peers);
        visit("purpose", self.purpose);
        visit("device", self.device);
        visit("toolkit", self.toolkit);
        visit("libraries", self.libraries);
        visit("kernel_groups", self.kernel_groups);
        visit("safety", self.safety);
        visit("built", self.built);
        visit("sanitizes", self.sanitizes);
        visit("request", self.request);
        visit("variables", self.variables);
    }
};

// What a worker really loaded, or why it could not. The kernel image is attached.
struct Stack {
    std::string failure;
    // To run cases, just the one that was opened.
    std::vector<DeviceFacts> devices;
    std::optional<DriverInfo> driver;
    Toolkit toolkit;
    ToolkitInfo built;
    std::string ptx;
    // The failure is that the device's memory was taken.
    bool lacks_memory = false;
    // To run cases: how many GPUs there were to choose from, and which it is.
    std::optional<u64> visible_gpus;
    std::optional<u64> device_number;
    // By name, where the driver did not start.
    std::string start_error;

    static void fields(auto& self, auto&& visit) {
        visit("failure", self.failure);
        visit("devices", self.devices);
        visit("driver", self.driver);
        visit("toolkit", self.toolkit);
        visit("built", self.built);
        visit("ptx", self.ptx);
        visit("lacks_memory", self.lacks_memory);
        visit("visible_gpus", self.visible_gpus);
        visit("device_number", self.device_number);
        visit("start_error", self.start_error);
    }
};

// Enters as much of the stack as started.
void add_stack(Environment& environment, const Stack& stack);

// A job that runs alone is on the default stream, as a case of a run is. Others share the GPU.
// One that mostly compiles has a thread that no library call waits for.
enum class Task { preview, run, run_alone, compile };

constexpr auto names_of(Task /*tag*/) {
    return std::to_array<std::string_view>({"preview", "run", "run_alone", "compile"});
}

using Ticket = u64;

struct QueuedJob {
    Ticket ticket = 0;
    Job job;
    Task task = Task::run;
    // It goes before those that are waiting.
    bool is_urgent = false;

    static void fields(auto& self, auto&& visit) {
        visit("ticket", self.ticket);
        visit("job", self.job);
        visit("task", self.task);
        visit("is_urgent", self.is_urgent);
    }
};

struct QueueAnswer {
    Ticket ticket = 0;
    std::optional<Preview> preview;
    std::optional<Execution> execution;
    // Of a run, without its wait for others.
    double wall_ms = 0;

    static void fields(auto& self, auto&& visit) {
        visit("ticket", self.ticket);
        visit("preview", self.preview);
        visit("execution", self.execution);
        visit("wall_ms", self.wall_ms);
    }
};

// The code of a user's call is attached: that under test, its reference, and its formulas.
struct CaseRequest {
    Job job;
    bool timed = true;
    // It only loads that code, which may take longer than a case is allowed to.
    bool only_loads = false;
    std::vector<std::string> symbols;
    std::vector<u64> code_bytes;
    bool only_previews = false;
    // In place of all the above: a file to load, which is answered by an OperatorFile.
    std::string operators;
    // In place of all the rest. Once it has had any, a worker takes no other request.
    std::vector<QueuedJob> queued;

    static void fields(auto& self, auto&& visit) {
        visit("job", self.job);
        visit("timed", self.timed);
        visit("only_loads", self.only_loads);
        visit("symbols", self.symbols);
        visit("code_bytes", self.code_bytes);
        visit("only_previews", self.only_previews);
        visit("operators", self.operators);
        visit("queued", self.queued);
    }
};

// The first gives the attachment.
std::string attach_code(const CallCode& code, CaseRequest& request);
CallCode attached_code(const CaseRequest& request, const std::string& attachment);

} // namespace culimit
