#include "runner/supervisor.h"

#include "runner/post_mortem.h"

namespace culimit {
namespace {

// A driver may take long to wake many GPUs, or to compile PTX.
constexpr double kStartSeconds = 180;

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
    if (stack_.failure.empty() && opening_.purpose == Purpose::run_cases) {
        opening_.toolkit = stack_.toolkit;
        opening_.built = stack_.built;
        opening_.libraries.clear();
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
    if (plan.tests_allocation && holds_libraries_) {
        dismiss();
    }
    ensure_worker();
    holds_libraries_ |= !plan.library().empty();
    WorkerProcess& worker = worker_.value();
    const std::optional<Message> answer =
        worker.ask({to_json_text(order)}, timeout_s, while_waiting_);
    Execution execution =
        answer ? from_json_text<Execution>(answer->text)
               : post_mortem(worker.end(), timeout_s, plan, stack_.devices.front().kind);
    execution.cubin = answer ? answer->attachment : "";
    if (!answer || execution.hurt_device || execution.harness_error ||
        may_hold_error(plan, execution)) {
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
        holds_libraries_ = false;
    }
}

} // namespace culimit
