// Jobs that wait for a thread.
#pragma once

#include "worker/protocol.h"

#include <condition_variable>
#include <deque>

namespace culimit {

class JobList {
public:
    void add(QueuedJob job) {
        const std::lock_guard held(lock_);
        jobs_.insert(job.is_urgent ? jobs_.begin() : jobs_.end(), std::move(job));
        added_.notify_one();
    }

    // Waits for a job. With it comes the number of those that were taken before.
    std::pair<QueuedJob, u32> take() {
        std::unique_lock held(lock_);
        added_.wait(held, [&] { return !jobs_.empty(); });
        QueuedJob job = std::move(jobs_.front());
        jobs_.pop_front();
        return {std::move(job), taken_++};
    }

private:
    std::mutex lock_;
    std::condition_variable added_;
    std::deque<QueuedJob> jobs_;
    u32 taken_ = 0;
};

} // namespace culimit
