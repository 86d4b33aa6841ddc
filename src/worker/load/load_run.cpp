#include "worker/load/load_run.h"

#include "support/clock.h"
#include "support/rounding.h"

#include <thread>

namespace culimit {
namespace {

// Long enough that waiting for the device costs nothing.
constexpr double kTurnSeconds = 0.1;
// It tells a stuck bit from a single event, and gets the evidence into the journal soon.
constexpr double kSecondsAfterError = 10;

} // namespace

void LoadRun::run() {
    parts_.front()->warm_up();
    start_s_ = running_seconds();
    double rest_at_s = pulse_s();
    while (!is_done()) {
        if (pulse_s() > 0 && elapsed_s() >= rest_at_s) {
            rest(pulse_s());
            rest_at_s = elapsed_s() + pulse_s();
        }
        work();
        show_progress();
    }
    seconds_ = elapsed_s();
    if (errors() == 0 && !progress_.is_asked_to_end()) {
        for (const auto& part : parts_) {
            part->finish();
        }
    }
}

bool LoadRun::is_done() const {
    if ((progress_.is_asked_to_end() && spent_s_.front() > 0) ||
        (first_error_s_ && elapsed_s() > *first_error_s_ + kSecondsAfterError)) {
        return true;
    }
    return !wants_more() && parts_.front()->can_stop() && parts_.back()->can_stop();
}

bool LoadRun::wants_more() const {
    return parts_.front()->passes() < load_.passes || elapsed_s() < load_.seconds;
}

// Whichever has had less of the time goes next.
void LoadRun::work() {
    const std::size_t next =
        parts_.size() > 1 && (!wants_more() || spent_s_[1] < spent_s_[0]) ? 1 : 0;
    LoadPart& part = *parts_[next];
    const double before_s = running_seconds();
    const double rest_s =
        part.advance(pulse_s() > 0 ? std::min(kTurnSeconds, pulse_s() / 4) : kTurnSeconds,
                     elapsed_s() < load_.seconds || part.passes() >= load_.passes
                         ? kNoIndex
                         : load_.passes - part.passes());
    spent_s_.at(next) += running_seconds() - before_s;
    rest(rest_s);
}

void LoadRun::rest(double seconds) {
    const double end_s = elapsed_s() + seconds;
    while (elapsed_s() < end_s && !progress_.is_asked_to_end()) {
        std::this_thread::sleep_for(
            std::chrono::duration<double>(std::min(end_s - elapsed_s(), kTurnSeconds)));
        show_progress();
    }
}

void LoadRun::show_progress() {
    const Mark now{elapsed_s(), parts_.front()->operations(), parts_.back()->bytes_moved()};
    if (const double seconds = now.at_s - shown_.at_s; seconds >= 1) {
        progress_.tflop_per_s = (now.operations - shown_.operations) / seconds / 1e12;
        progress_.gb_per_s = (now.bytes - shown_.bytes) / seconds / 1e9;
        shown_ = now;
    }
    progress_.errors = errors();
    ++progress_.heartbeats;
    if (progress_.errors != 0 && !first_error_s_) {
        first_error_s_ = now.at_s;
    }
}

u64 LoadRun::errors() const {
    u64 count = 0;
    for (const auto& part : parts_) {
        count += part->errors().mismatches();
    }
    return count;
}

double LoadRun::elapsed_s() const {
    return running_seconds() - start_s_;
}

void LoadRun::account(CheckQueue& checks) const {
    for (const auto& part : parts_) {
        checks.count_output(part->errors().checked(), part->errors().finding());
    }
}

LoadFigures LoadRun::figures() const {
    LoadFigures figures{.seconds = seconds_};
    for (const auto& part : parts_) {
        part->add_figures(figures);
        if (part->errors().mismatches() != 0 && !figures.right_rounds) {
            figures.right_rounds = part->errors().right_rounds();
        }
    }
    figures.seconds = rounded(seconds_, 3);
    return figures;
}

std::optional<Timing> LoadRun::timing() const {
    return errors() == 0 ? parts_.front()->timing() : std::nullopt;
}

} // namespace culimit
