#include "runner/collective/rank.h"

namespace culimit {

Rank::Rank(u32 number, const Supervisor& model, Named<std::string> variables)
    : number_(number), while_starting_(model.while_waiting()),
      supervisor_(model, std::move(variables), [this] { while_waiting(); }) {}

void Rank::while_waiting() {
    if (!has_started_) {
        while_starting_();
    } else if (is_abandoned_) {
        throw CannotTest("the collective was given up");
    } else {
        heartbeats_ = supervisor_.load_progress().heartbeats;
    }
}

void Rank::begin(const Job& job, const Plan& plan, double timeout_s) {
    result_.reset();
    heartbeats_ = 0;
    try {
        // In this thread, since a worker ends with the thread that started it.
        if (std::optional<Skip> skip = supervisor_.ensure_worker()) {
            result_ = Execution::skipped(std::move(*skip));
            return;
        }
    } catch (const CannotTest& error) {
        // A GPU in exclusive mode takes one rank, and is not lost for that.
        result_ = {.seen = {.reason = error.what()}, .harness_error = true};
        return;
    }
    has_started_ = true;
    running_ = std::async(std::launch::async, [this, job, plan, timeout_s] {
        return supervisor_.execute({job, false}, {}, plan, timeout_s);
    });
}

const Execution* Rank::result() {
    if (running_.valid() &&
        running_.wait_for(std::chrono::milliseconds(10)) == std::future_status::ready) {
        result_ = running_.get();
    }
    return result_ ? &*result_ : nullptr;
}

} // namespace culimit
