#include "runner/supervisor.h"

#include "runner/post_mortem.h"

namespace culimit {
namespace {

// A driver may take long to wake many GPUs, or to compile PTX.
constexpr double kStartSeconds = 180;

} // namespace

const Stack& Supervisor::start() {
    stack_ = start_worker();
    if (stack_.failure.empty() && opening_.purpose == Purpose::run_cases) {
        opening_.toolkit = stack_.toolkit;
        opening_.built = stack_.built;
    }
    return stack_;
}

Stack Supervisor::start_worker() {
    WorkerProcess& worker = worker_.emplace();
    std::optional<Message> answer =
        worker.ask({to_json_text(opening_), image_}, kStartSeconds, while_waiting_);
    if (!answer) {
        return {.failure = describe_end(worker.end(), kStartSeconds)};
    }
    image_ = std::move(answer->attachment);
    return from_json_text<Stack>(answer->text);
}

void Supervisor::ensure_worker() {
    if (stuck_) {
        throw CannotTest(
            "the device is lost: its worker outlasted SIGKILL, so the driver is stuck");
    }
    if (worker_) {
        return;
    }
    const Stack replacement = start_worker();
    if (!replacement.failure.empty()) {
        throw CannotTest("the device is lost: " + replacement.failure);
    }
    if (replacement.devices.front().uuid != stack_.devices.front().uuid) {
        throw CannotTest(formatted("the device is lost: another GPU, {}, has taken its number",
                                   replacement.devices.front().uuid));
    }
}

Execution Supervisor::execute(const Order& order, const Plan& plan, double timeout_s) {
    ensure_worker();
    WorkerProcess& worker = worker_.value();
    const std::optional<Message> answer =
        worker.ask({to_json_text(order)}, timeout_s, while_waiting_);
    Execution execution =
        answer ? from_json_text<Execution>(answer->text)
               : post_mortem(worker.end(), timeout_s, plan, stack_.devices.front().kind);
    if (!answer || execution.hurt_device || execution.harness_error) {
        dismiss();
    }
    if (!plan.note.empty() && execution.seen.outcome != Outcome::ok && !execution.skip) {
        execution.seen.reason += "; " + plan.note;
    }
    return execution;
}

void Supervisor::dismiss() {
    if (worker_) {
        stuck_ = !worker_->end().reaped;
        worker_.reset();
    }
}

} // namespace culimit
