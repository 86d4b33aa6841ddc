// A process is not told that it is being suspended, and a frozen cgroup gets no signal at all. So a
// thread looks at the time often, and a long gap between two looks is a suspension.
#include "support/clock.h"

#include <pthread.h>

#include <mutex>
#include <thread>

namespace culimit {
namespace {

constexpr double kTickSeconds = 0.05;
constexpr double kShortestSuspensionSeconds = 0.25;

std::mutex clock_lock;
bool is_ticking = false;
double last_look_s = 0;
double total_suspended_s = 0;

void start_ticking() {
    // A forked process has no thread but the one that forked.
    [[maybe_unused]] static const int registered =
        pthread_atfork([] { clock_lock.lock(); }, [] { clock_lock.unlock(); },
                       [] {
                           is_ticking = false;
                           clock_lock.unlock();
                       });
    std::thread([] {
        for (;;) {
            std::this_thread::sleep_for(std::chrono::duration<double>(kTickSeconds));
            running_seconds();
        }
    }).detach();
    is_ticking = true;
    last_look_s = monotonic_seconds();
}

} // namespace

double running_seconds() {
    const std::lock_guard lock(clock_lock);
    if (!is_ticking) {
        start_ticking();
    }
    const double now_s = monotonic_seconds();
    if (const double gap_s = now_s - last_look_s; gap_s > kShortestSuspensionSeconds) {
        total_suspended_s += gap_s - kTickSeconds;
    }
    last_look_s = now_s;
    return now_s - total_suspended_s;
}

double suspended_seconds() {
    running_seconds();
    const std::lock_guard lock(clock_lock);
    return total_suspended_s;
}

} // namespace culimit
