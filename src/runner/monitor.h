// The supervisor's side of telemetry. It never waits long for the process that reads the card.
#pragma once

#include "model/result/result.h"
#include "model/result/telemetry.h"
#include "worker/worker_process.h"

namespace culimit {

class Monitor {
public:
    // `record` may hold what an earlier part of the run saw. Its times count from `origin_s`.
    Monitor(const std::string& uuid, Telemetry& record, double origin_s,
            std::optional<u64> max_temperature_c);

    // Takes in the readings that have come. Throws Stop where the card is too hot, or where a limit
    // is set and its temperature is not known.
    void keep_up();

    void case_started(const std::string& id, bool faults_on_purpose);
    // Its mean power leaves out the case's preparations, and a repeat or a run under the sanitizer.
    void note_load(bool is_running);
    // Adds what the card's sensors say of the case. Counts are read afresh unless it was brief.
    void case_done(Result& result);

    // Whether the card has had an uncorrected error that no case has been failed for yet.
    bool has_uncorrected_error() const { return !unblamed_.empty(); }

    // Fails the run's last case for an uncorrected error that no case has been failed for yet, and
    // says whether it did.
    bool blame_late_errors(Result& last);

    // None where the last reading is stale.
    std::optional<Point> now() const;

private:
    void take_in(double wait_s);
    void take(Reading reading);
    void note_failure(std::string failure);
    void take_condition(const Reading& reading);
    void count(const Named<u64>& counts);
    void read_afresh(double wait_s);
    bool blame_errors(Result& result);

    Telemetry& record_;
    // Why there are no readings now, and why they stopped in an earlier part of the run.
    std::string failure_;
    std::string earlier_failure_;
    double origin_s_;
    // As of the last reading.
    double suspended_s_ = 0;
    std::optional<u64> max_temperature_c_;
    WorkerProcess watcher_;
    u64 requests_ = 0;
    Reading latest_;
    double next_look_s_ = 0;
    double temperature_at_s_ = 0;
    std::string too_hot_;
    Named<u64> counts_;
    // Uncorrected ones that no case has been failed for yet.
    Named<u64> unblamed_;

    // The case that runs, or ran last.
    struct Window {
        std::string id;
        double start_s = 0;
        std::optional<double> load_start_s;
        bool load_has_ended = false;
        Point extremes;
        double power_sum_w = 0;
        double power_readings = 0;
        PcieLink pcie;
    } window_;
    // An Xid may come a little after the fault that caused it.
    std::string deliberate_id_;
    double deliberate_until_s_ = 0;
};

} // namespace culimit
