// Plans that run side by side make their library calls one at a time, so a GPU fault or a hang is
// that of the plan whose turn it is. Most take their turns in the order of their queue.
#pragma once

#include "support/clock.h"
#include "worker/breadcrumb.h"

#include <atomic>
#include <thread>

namespace culimit {

struct Turns {
    // The one that the supervisor reads.
    Breadcrumb& breadcrumb;
    std::atomic<bool> is_taken = false;
    std::atomic<u32> next_in_order = 0;
};

class Turn {
public:
    // With no `place` in the order, it is taken as soon as no other is.
    Turn(Turns& turns, std::optional<u32> place) : turns_(turns), place_(place) {}

    void wait_for_place() {
        wait_until([&] { return !place_ || turns_.next_in_order == *place_; });
    }

    // Waits for it, unless it has been taken already, and tells the supervisor of `activity`.
    void take(const Breadcrumb& activity) {
        wait_for_place();
        borrow(activity);
    }

    // The same, but out of order.
    void borrow(const Breadcrumb& activity) {
        wait_until([&] { return is_held_ || !turns_.is_taken.exchange(true); });
        is_held_ = true;
        if (!turns_.breadcrumb.has_crashed) {
            turns_.breadcrumb.copy_activity(activity);
        }
    }

    // It keeps its place.
    void give_back() {
        if (std::exchange(is_held_, false)) {
            if (!turns_.breadcrumb.has_crashed) {
                turns_.breadcrumb.ticket = 0;
            }
            turns_.is_taken = false;
        }
    }

    // Lets the next plan have its turn, whether or not this one was taken.
    void end() {
        give_back();
        if (place_) {
            wait_for_place();
            turns_.next_in_order = *std::exchange(place_, std::nullopt) + 1;
        }
    }

    bool is_held() const { return is_held_; }
    bool is_anothers() const { return !is_held_ && turns_.is_taken; }
    double waited_s() const { return waited_s_; }

private:
    // A turn takes about as long as waking a thread does, so at first it does not sleep.
    void wait_until(const auto& is_ready) {
        constexpr double kAwakeSeconds = 2e-3;
        const double start_s = monotonic_seconds();
        while (!is_ready()) {
            monotonic_seconds() < start_s + kAwakeSeconds
                ? std::this_thread::yield()
                : std::this_thread::sleep_for(std::chrono::microseconds(50));
        }
        waited_s_ += monotonic_seconds() - start_s;
    }

    Turns& turns_;
    std::optional<u32> place_;
    bool is_held_ = false;
    double waited_s_ = 0;
};

} // namespace culimit
