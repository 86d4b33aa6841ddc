// One rank of a collective: a worker of its own, and a thread that waits for it.
#pragma once

#include "runner/supervisor.h"

#include <atomic>
#include <future>

namespace culimit {

class Rank {
public:
    // Its worker is like `model`'s, with those further variables.
    Rank(u32 number, const Supervisor& model, Named<std::string> variables);
    Rank(const Rank&) = delete;
    Rank& operator=(const Rank&) = delete;
    ~Rank() { is_abandoned_ = true; }

    u32 number() const { return number_; }

    // Starts its worker if need be, and does not wait for the job.
    void begin(const Job& job, const Plan& plan, double timeout_s);
    // Null until it has ended. It waits for that a moment.
    const Execution* result();
    u64 heartbeats() const { return heartbeats_; }

private:
    void while_waiting();

    u32 number_;
    std::function<void()> while_starting_;
    std::atomic<bool> has_started_ = false;
    std::atomic<bool> is_abandoned_ = false;
    std::atomic<u64> heartbeats_ = 0;
    Supervisor supervisor_;
    std::optional<Execution> result_;
    // Last, so that it ends before the rest.
    std::future<Execution> running_;
};

} // namespace culimit
