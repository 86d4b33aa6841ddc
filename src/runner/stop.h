// What ends a run early from outside: a signal, its budget of time, or the heat.
#pragma once

#include <limits>
#include <string>

namespace culimit {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

// Thrown out of a wait. With neither a signal nor a danger, the budget is spent.
struct Stop {
    int signal;
    std::string danger;

    std::string describe() const;
};

// The time that --budget leaves for cases. It stands still while a run starts up, so that a slow
// driver does not use it up.
class Budget {
public:
    explicit Budget(double seconds = kNever) : left_s_(seconds) {}

    void start();
    void pause();
    // On the clock of running_seconds.
    double deadline() const { return deadline_; }

private:
    double left_s_;
    double deadline_ = kNever;
};

// From here on SIGINT, SIGTERM and SIGHUP are noted instead of ending the process.
void catch_stop_signals();

// Throws Stop after such a signal, or past `deadline` on the clock of running_seconds.
void stop_if_asked(double deadline);

} // namespace culimit
