#include "worker/load/load_run.h"

#include "support/clock.h"
#include "support/rounding.h"
#include "worker/executor/timing.h"

#include <thread>

namespace culimit {
namespace {

// Long enough that waiting for the device costs nothing.
constexpr double kTurnSeconds = 0.1;
// It tells a stuck bit from a single event, and gets the evidence into the journal soon.
constexpr double kSecondsAfterError = 10;

} // namespace

void LoadRun::run() {
    start_s_ = monotonic_seconds();
    const double pulse_s = load_.burn ? load_.burn->pulse_s : 0;
    double rest_at_s = pulse_s;
    while (!is_done()) {
        if (pulse_s > 0 && elapsed_s() >= rest_at_s) {
            rest(pulse_s);
            rest_at_s = elapsed_s() + pulse_s;
        }
        work();
        show_progress();
    }
    seconds_ = elapsed_s();
    if (burn_ != nullptr && errors() == 0) {
        burn_->read_back();
    }
}

bool LoadRun::is_done() const {
    if (first_error_s_ &&
        (progress_.is_asked_to_end() || elapsed_s() > *first_error_s_ + kSecondsAfterError)) {
        return true;
    }
    const u64 passes = burn_ != nullptr ? burn_->products() : memory_->passes();
    return passes >= load_.passes && elapsed_s() >= load_.seconds &&
           (memory_ == nullptr || (memory_->passes() != 0 && memory_->is_between_patterns()));
}

// Whichever has had less of the time goes next.
void LoadRun::work() {
    const double before_s = monotonic_seconds();
    const bool wants_products =
        burn_ != nullptr && (burn_->products() < load_.passes || elapsed_s() < load_.seconds);
    if (memory_ != nullptr && (!wants_products || memory_s_ < burn_s_)) {
        const double hold_s = memory_->advance();
        memory_s_ += monotonic_seconds() - before_s;
        rest(hold_s);
    } else if (wants_products) {
        const double pulse_s = load_.burn.value().pulse_s;
        burn_->advance(pulse_s > 0 ? std::min(kTurnSeconds, pulse_s / 4) : kTurnSeconds,
                       elapsed_s() < load_.seconds || burn_->products() >= load_.passes
                           ? kNoIndex
                           : load_.passes - burn_->products());
        burn_s_ += monotonic_seconds() - before_s;
    }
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
    const Mark now{elapsed_s(), burn_ != nullptr ? burn_->products() : 0,
                   memory_ != nullptr ? memory_->bytes_moved() : 0};
    if (const double seconds = now.at_s - shown_.at_s; seconds >= 1) {
        progress_.tflop_per_s = load_.burn ? static_cast<double>(now.products - shown_.products) *
                                                 operations_of(*load_.burn) / seconds / 1e12
                                           : 0;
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
    return (burn_ != nullptr ? burn_->errors().mismatches() : 0) +
           (memory_ != nullptr ? memory_->errors().mismatches() : 0);
}

double LoadRun::elapsed_s() const {
    return monotonic_seconds() - start_s_;
}

void LoadRun::account(CheckQueue& checks) const {
    if (burn_ != nullptr) {
        checks.count_output(burn_->errors().checked(), burn_->errors().finding());
    }
    if (memory_ != nullptr) {
        checks.count_output(memory_->errors().checked(), memory_->errors().finding());
    }
}

LoadFigures LoadRun::figures(const DeviceFacts& facts) const {
    LoadFigures figures{.seconds = rounded(seconds_, 3)};
    if (load_.burn) {
        figures.products = burn_->products();
        figures.tflop_per_s = rounded(static_cast<double>(burn_->products()) *
                                          operations_of(*load_.burn) / seconds_ / 1e12,
                                      6);
    }
    if (load_.memory) {
        const double bytes = 8 * static_cast<double>(load_.memory->words);
        figures.passes = memory_->passes();
        figures.gb_per_s = rounded(memory_->bytes_moved() / seconds_ / 1e9, 3);
        figures.share_of_memory = rounded(bytes / static_cast<double>(facts.total_memory), 6);
    }
    return figures;
}

std::optional<Timing> LoadRun::timing(const DeviceFacts& facts) const {
    const SampledTimes& times = burn_ != nullptr ? burn_->times() : memory_->times();
    if (times.milliseconds().empty() || errors() != 0) {
        return std::nullopt;
    }
    const u64 words = burn_ != nullptr ? 0 : static_cast<u64>(load_.memory.value().words);
    return summarize_timing(times.milliseconds(), 16 * words, facts);
}

} // namespace culimit
