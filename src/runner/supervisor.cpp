#include "runner/supervisor.h"

#include "runner/post_mortem.h"
#include "runner/stop.h"
#include "support/clock.h"
#include "support/json_text.h"
#include "support/log.h"
#include "worker/worker.h"

namespace culimit {
namespace {

// A driver may take long to wake many GPUs, or to compile PTX.
constexpr double kWorkerStartSeconds = 180;
constexpr double kGraceSeconds = 3;

// Then it must not find some of the memory held by libraries that it does not call.
bool needs_all_memory(const Plan& plan, const DeviceFacts& facts) {
    constexpr u64 kHeldAtMost = 2 * kGiB;
    return plan.tests_allocation || (!plan.all<Load>().empty() && plan.burn() == nullptr &&
                                     footprint_of(plan).total + kHeldAtMost > facts.free_memory);
}

// A launch that failed inside a library may leave an error there for its next call to find. Wrong
// numbers in every element show that the launches ran.
bool may_hold_error(const Plan& plan, const Execution& execution) {
    const Observation& seen = execution.seen;
    if (plan.all<LibraryCall>().empty() || execution.skip || seen.outcome == Outcome::ok) {
        return false;
    }
    const Scalar* const lost = find_named(seen.details, "lost_terms");
    return seen.unwritten != 0 ||
           (lost != nullptr && static_cast<u64>(std::get<i64>(*lost)) >= seen.terms_covered);
}

} // namespace

const Stack& Supervisor::start() {
    stack_ = start_worker();
    if (stack_.failure.empty() && setup_.purpose == Purpose::run_cases) {
        setup_.toolkit = stack_.toolkit;
        setup_.built = stack_.built;
        setup_.libraries.clear();
        if (setup_.sanitizes) {
            find_sanitizer_for_stack();
        }
    }
    return stack_;
}

void Supervisor::find_sanitizer_for_stack() {
    if (stack_.devices.front().kind == DeviceKind::host) {
        stack_.failure = formatted(
            "--sanitize: {} checks only a GPU's kernels, and not the host device", kSanitizer);
        return;
    }
    try {
        stack_.built.components.emplace_back(kSanitizer, find_sanitizer(stack_.toolkit));
    } catch (const CannotTest& error) {
        stack_.failure = error.what();
    }
}

Stack Supervisor::start_worker(std::vector<std::string> wrapper) {
    if (owner_is_python_) {
        wrapper.insert(wrapper.end(), {setup_.python, "-u", "-c", std::string(kPythonLoader)});
    }
    has_loaded_owner_ = false;
    WorkerProcess& worker = worker_.emplace(std::move(wrapper));
    std::optional<Message> answer =
        worker.ask({to_json_text(setup_), image_}, kWorkerStartSeconds, while_waiting_);
    if (!answer) {
        return {.failure = describe_end(worker.end(), kWorkerStartSeconds) +
                           (owner_is_python_ ? last_words(worker.end()) : "")};
    }
    image_ = std::move(answer->attachment);
    return from_json_text<Stack>(answer->text);
}

void Supervisor::require_not_stuck() const {
    if (stuck_) {
        throw CannotTest(
            "the device is lost: its worker outlasted SIGKILL, so the driver is stuck");
    }
}

std::optional<Skip> Supervisor::ensure_worker() {
    require_not_stuck();
    if (worker_) {
        return std::nullopt;
    }
    const Stack replacement = start_worker();
    if (replacement.lacks_memory) {
        dismiss();
        return Skip{SkipCause::memory, replacement.failure};
    }
    if (!replacement.failure.empty()) {
        throw CannotTest(formatted("{}: {}",
                                   owner_is_python_ ? setup_.python + " cannot run culimit's worker"
                                                    : "the device is lost",
                                   replacement.failure));
    }
    if (replacement.devices.front().uuid != stack_.devices.front().uuid) {
        throw CannotTest(formatted("the device is lost: another GPU, {}, has taken its number",
                                   replacement.devices.front().uuid));
    }
    return std::nullopt;
}

// None where the worker has died or is too slow.
std::optional<Execution> Supervisor::ask(CaseRequest request, const CallCode& code,
                                         double timeout_s) {
    std::string attachment = attach_code(code, request);
    WorkerProcess& worker = worker_.value();
    std::optional<double> grace_ends_s;
    // A load that has found errors gets a moment to report them. The run stops before its next
    // case.
    const auto while_waiting = [&] {
        try {
            while_waiting_();
        } catch (const Stop&) {
            grace_ends_s = grace_ends_s.value_or(running_seconds() + kGraceSeconds);
            if (worker.load_progress().errors == 0 || running_seconds() > *grace_ends_s) {
                throw;
            }
            end_load();
        }
    };
    std::optional<Message> answer =
        worker.ask({to_json_text(request), std::move(attachment)}, timeout_s, while_waiting);
    if (!answer) {
        return std::nullopt;
    }
    auto execution = from_json_text<Execution>(answer->text);
    execution.cubin = std::move(answer->attachment);
    std::ranges::move(execution.loaded, std::back_inserter(loaded_));
    return execution;
}

void Supervisor::reserve_worker_for(const std::string& owner, bool is_python) {
    if (owner != owner_) {
        dismiss();
        owner_ = owner;
        owner_is_python_ = is_python;
    }
}

const OperatorFile& Supervisor::load_operators(const std::string& path) {
    OperatorFile& file = operator_files_[path];
    reserve_worker_for("operators " + path, true);
    if (!file.failure.empty() || (worker_ && has_loaded_owner_)) {
        return file;
    }
    if (const std::optional<Skip> skip = ensure_worker()) {
        throw CannotTest(skip->reason);
    }
    const std::optional<Message> answer = worker_.value().ask(
        {to_json_text(CaseRequest{.operators = path})}, kWorkerStartSeconds, while_waiting_);
    file = answer ? from_json_text<OperatorFile>(answer->text)
                  : OperatorFile{.path = path,
                                 .failure = describe_end(worker_->end(), kWorkerStartSeconds) +
                                            last_words(worker_->end())};
    has_loaded_owner_ = file.failure.empty();
    if (!has_loaded_owner_) {
        dismiss();
    }
    return file;
}

// Gives the result of a case whose code cannot be loaded.
std::optional<Execution> Supervisor::load_function(const CaseRequest& request, const CallCode& code,
                                                   const Plan& plan) {
    if (owner_.empty() || has_loaded_owner_) {
        return std::nullopt;
    }
    const std::string key = owner_ + code.subject.symbol;
    if (!failed_loads_.contains(key)) {
        std::optional<Execution> answer =
            ask({.job = request.job, .only_loads = true}, code, kWorkerStartSeconds);
        has_loaded_owner_ = answer && answer->seen.outcome == Outcome::ok;
        if (has_loaded_owner_) {
            return std::nullopt;
        }
        failed_loads_[key] = answer ? std::move(*answer)
                                    : post_mortem(worker_.value().end(), kWorkerStartSeconds, plan,
                                                  stack_.devices.front().kind);
        dismiss();
    }
    return failed_loads_[key];
}

Execution Supervisor::run_plan(CaseRequest request, const CallCode& code, const Plan& plan,
                               double timeout_s) {
    if (holds_libraries_ && needs_all_memory(plan, stack_.devices.front())) {
        dismiss();
    }
    if (const auto tests = plan.all<TestOperator>(); !tests.empty()) {
        if (const OperatorFile& file = load_operators(tests.front()->file); !file.failure.empty()) {
            return {
                .seen = {.reason = formatted("{} cannot be loaded: {}", file.path, file.failure),
                         .traceback = file.traceback},
                .harness_error = true};
        }
    } else if (const UserCall* const call = plan.call(); call != nullptr && !call->is_kernel()) {
        reserve_worker_for(formatted("{} {}", name_of(call->kind), call->path()),
                           call->kind == CodeKind::python);
    } else {
        reserve_worker_for("", false);
    }
    if (std::optional<Skip> skip = ensure_worker()) {
        return Execution::skipped(std::move(*skip));
    }
    if (std::optional<Execution> failure = load_function(request, code, plan)) {
        return std::move(*failure);
    }
    holds_libraries_ |= plan.burn() != nullptr || !plan.library().empty();
    return conclude(ask(std::move(request), code, timeout_s), plan, timeout_s);
}

Execution Supervisor::conclude(std::optional<Execution> answer, const Plan& plan,
                               double timeout_s) {
    const u64 errors = worker_.value().load_progress().errors;
    Execution execution =
        answer ? std::move(*answer)
               : post_mortem(worker_->end(), timeout_s, plan, stack_.devices.front().kind);
    execution.small_run_failed |= !answer && worker_->end().breadcrumb.in_small_run;
    if (!answer || execution.hurt_device ||
        (execution.harness_error && !execution.small_run_failed)) {
        dismiss();
    }
    if (errors != 0 && execution.seen.outcome != Outcome::wrong_result) {
        execution.seen.reason +=
            formatted("; before that it had found {} wrong", counted(errors, "element"));
    }
    if (!plan.note.empty() && execution.seen.outcome != Outcome::ok && !execution.skip &&
        !execution.harness_error) {
        execution.seen.reason += "; " + plan.note;
    }
    return execution;
}

Execution Supervisor::execute(CaseRequest request, const CallCode& code, const Plan& plan,
                              double timeout_s) {
    const Job job = request.job;
    Execution execution = run_plan(std::move(request), code, plan, timeout_s);
    const bool is_suspect = worker_ && may_hold_error(plan, execution);
    if (const Outcome outcome = execution.seen.outcome;
        plan.call_under_test() != nullptr && !execution.skip && !execution.harness_error &&
        outcome != Outcome::ok && outcome != Outcome::crash && outcome != Outcome::timeout) {
        try {
            if (const Preview seen = preview(job, timeout_s); !seen.kernels.empty()) {
                execution.seen.details.emplace_back(kKernelDetail, seen.kernel_text());
            }
        } catch (...) {
            // The failure must not be lost. The run meets the same cause before its next case.
            dismiss();
        }
    }
    if (is_suspect) {
        dismiss();
    }
    return execution;
}

WorkerProcess& Supervisor::worker_for_libraries() {
    reserve_worker_for("", false);
    if (const std::optional<Skip> skip = ensure_worker()) {
        throw CannotTest(skip->reason);
    }
    holds_libraries_ = true;
    return worker_.value();
}

Preview Supervisor::preview(const Job& job, double timeout_s) {
    const std::optional<Message> answer = worker_for_libraries().ask(
        {to_json_text(CaseRequest{.job = job, .only_previews = true})}, timeout_s, while_waiting_);
    if (!answer) {
        dismiss();
    }
    return answer ? from_json_text<Preview>(answer->text) : unanswered_preview(job);
}

Preview unanswered_preview(const Job& job) {
    log_line(formatted("no kernels were named for {} {}", job.probe, to_json_text(job.params)));
    return {.refusal = "the worker gave no answer"};
}

SanitizerRun Supervisor::execute_sanitized(CaseRequest request, const CallCode& code,
                                           SanitizerTool tool, double timeout_s) {
    constexpr double kSlowdown = 10;
    constexpr double kSummarySeconds = 30;
    dismiss();
    require_not_stuck();
    request.timed = false;
    request.job.under_sanitizer = true;
    const Stack stack = start_worker(sanitizer_command(
        find_named(stack_.built.components, kSanitizer)->path, tool, kWrapperLogDescriptor));
    SanitizerRun run{.execution = {.seen = {.reason = stack.failure}, .harness_error = true}};
    std::optional<Execution> answer =
        stack.failure.empty() ? ask(std::move(request), code, kSlowdown * timeout_s) : std::nullopt;
    // Only one that has answered is worth waiting for.
    run.log = worker_->finish(answer ? kSummarySeconds : 0, while_waiting_);
    if (answer) {
        run.execution = std::move(*answer);
    } else if (stack.failure.empty()) {
        const WorkerEnd& end = worker_->end();
        run.execution.seen.reason = describe_end(end, kSlowdown * timeout_s);
        run.timed_out = end.timed_out;
    }
    dismiss();
    return run;
}

void Supervisor::dismiss() {
    if (worker_) {
        stuck_ = !worker_->end().reaped;
        worker_.reset();
        holds_libraries_ = false;
    }
}

} // namespace culimit
