// Keeps many jobs in flight in a supervisor's worker, which previews and runs them side by side.
#pragma once

#include "runner/supervisor.h"

namespace culimit {

class JobQueue {
public:
    // The time-out is of a wait in which no job ends.
    JobQueue(Supervisor& supervisor, double timeout_s)
        : supervisor_(supervisor), timeout_s_(timeout_s) {}

    // It is sent with the next `flush` or wait.
    Ticket add(Job job, Task task, bool is_urgent = false);
    void flush();

    bool has_answer(Ticket ticket);
    // Waits until some job has ended. That one, which has not, is blamed if the worker is lost.
    void await_news(Ticket awaited);
    // Waits, and then forgets the job. A run has no execution where another job ended the worker
    // first. Nothing more is run until that job's answer has been taken, but for urgent jobs.
    QueueAnswer take(Ticket ticket);
    // Whether an answer that ended a worker has been taken since this was last asked.
    bool has_heard_culprit() { return std::exchange(has_heard_culprit_, false); }

private:
    struct Entry {
        QueuedJob queued;
        std::optional<QueueAnswer> answer;
    };

    void receive(const Message& message);
    void blame_loss(Ticket awaited);
    void recall_jobs(Ticket culprit);

    Supervisor& supervisor_;
    double timeout_s_;
    std::map<Ticket, Entry> entries_;
    std::vector<Ticket> unsent_;
    Ticket last_ticket_ = 0;
    // The runs that have ended a worker, until their answers are taken.
    std::vector<Ticket> culprits_;
    bool has_heard_culprit_ = false;
};

} // namespace culimit
