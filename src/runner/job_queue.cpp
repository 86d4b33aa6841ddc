#include "runner/job_queue.h"

namespace culimit {

Ticket JobQueue::add(Job job, Task task, bool is_urgent) {
    const Ticket ticket = ++last_ticket_;
    Entry& entry = entries_[ticket] = {{ticket, std::move(job), task, is_urgent}};
    if (culprits_.empty() || is_urgent || task == Task::preview) {
        unsent_.push_back(ticket);
    } else {
        entry.answer = {ticket};
    }
    return ticket;
}

void JobQueue::flush() {
    CaseRequest request;
    for (const Ticket ticket : std::exchange(unsent_, {})) {
        request.queued.push_back(entries_.at(ticket).queued);
    }
    if (!request.queued.empty()) {
        supervisor_.worker_for_libraries().tell({to_json_text(request)});
    }
}

bool JobQueue::has_answer(Ticket ticket) {
    // All that has come is taken, since the worker stands still while its channel is full.
    while (supervisor_.has_worker()) {
        const std::optional<Message> message = supervisor_.worker_for_libraries().listen(0);
        if (!message) {
            break;
        }
        receive(*message);
    }
    return entries_.at(ticket).answer.has_value();
}

void JobQueue::await_news(Ticket awaited) {
    if (!has_answer(awaited)) {
        flush();
        const std::optional<Message> message =
            supervisor_.worker_for_libraries().await(timeout_s_, supervisor_.while_waiting());
        message ? receive(*message) : blame_loss(awaited);
    }
}

QueueAnswer JobQueue::take(Ticket ticket) {
    while (!has_answer(ticket)) {
        await_news(ticket);
    }
    has_heard_culprit_ |= std::erase(culprits_, ticket) != 0;
    return entries_.extract(ticket).mapped().answer.value();
}

void JobQueue::receive(const Message& message) {
    auto answer = from_json_text<QueueAnswer>(message.text);
    Entry& entry = entries_.at(answer.ticket);
    if (answer.execution && answer.execution->seen.outcome != Outcome::ok) {
        const Plan plan = make_plan(entry.queued.job, supervisor_.stack().devices.front());
        answer.execution = supervisor_.conclude(std::move(answer.execution), plan, timeout_s_);
    }
    entry.answer = std::move(answer);
    if (!supervisor_.has_worker()) {
        recall_jobs(entry.queued.ticket);
    }
}

// Where the breadcrumb names no job, the awaited one is blamed only if it cannot be run more alone.
void JobQueue::blame_loss(Ticket awaited) {
    const Ticket named = supervisor_.worker_for_libraries().end().breadcrumb.ticket;
    const bool is_named = entries_.contains(named) && !entries_.at(named).answer;
    Entry& culprit = entries_.at(is_named ? named : awaited);
    const auto& [ticket, job, task, is_urgent] = culprit.queued;
    QueueAnswer& answer = culprit.answer.emplace(QueueAnswer{ticket});
    if (task == Task::preview) {
        answer.preview = unanswered_preview(job);
    } else if (is_named || task == Task::run_alone) {
        answer.execution = supervisor_.conclude(
            std::nullopt, make_plan(job, supervisor_.stack().devices.front()), timeout_s_);
    }
    supervisor_.dismiss();
    recall_jobs(ticket);
}

void JobQueue::recall_jobs(Ticket culprit) {
    if (entries_.at(culprit).queued.task != Task::preview) {
        culprits_.push_back(culprit);
    }
    unsent_.clear();
    for (auto& [ticket, entry] : entries_) {
        if (!entry.answer && entry.queued.task == Task::preview) {
            unsent_.push_back(ticket);
        } else if (!entry.answer) {
            entry.answer = {ticket};
        }
    }
}

} // namespace culimit
