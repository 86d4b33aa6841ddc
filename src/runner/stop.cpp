#include "runner/stop.h"

#include "support/clock.h"
#include "support/programs.h"

#include <csignal>
#include <cstring>
#include <utility>

namespace culimit {
namespace {

volatile std::sig_atomic_t received = 0;

void note_signal(int signal) {
    received = signal;
}

} // namespace

void Budget::start() {
    deadline_ = running_seconds() + left_s_;
}

void Budget::pause() {
    if (deadline_ != kNever) {
        left_s_ = std::exchange(deadline_, kNever) - running_seconds();
    }
}

void catch_stop_signals() {
    std::signal(SIGINT, note_signal);
    std::signal(SIGTERM, note_signal);
    // Under nohup it stays ignored.
    if (std::signal(SIGHUP, note_signal) == SIG_IGN) {
        std::signal(SIGHUP, SIG_IGN);
    }
    // A closed pipe, as after `| head`, must not cost the report.
    std::signal(SIGPIPE, SIG_IGN);
    // A limit on file size is then told as a full disk is.
    std::signal(SIGXFSZ, SIG_IGN);
}

void stop_if_asked(double deadline) {
    if (received != 0 || running_seconds() >= deadline) {
        throw Stop{received};
    }
}

std::string Stop::describe() const {
    return signal != 0       ? "ended by " + signal_name(signal)
           : !danger.empty() ? danger
                             : "the --budget was spent";
}

} // namespace culimit
