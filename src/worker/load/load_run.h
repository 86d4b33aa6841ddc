// Keeps up a test of memory, a burn, or both by turns, and shows its supervisor how it goes.
#pragma once

#include "worker/breadcrumb.h"
#include "worker/checks/check_queue.h"
#include "worker/load/burn_run.h"
#include "worker/load/memory_run.h"

namespace culimit {

class LoadRun {
public:
    // Either run is null where the load has none.
    LoadRun(const Load& load, BurnRun* burn, MemoryRun* memory, LoadProgress& load_progress)
        : load_(load), burn_(burn), memory_(memory), progress_(load_progress) {}

    void run();
    // Enters what was checked and found.
    void account(CheckQueue& checks) const;
    LoadFigures figures(const DeviceFacts& facts) const;
    // None where it found errors. Throws CheckerFailed.
    std::optional<Timing> timing(const DeviceFacts& facts) const;

private:
    bool is_done() const;
    void work();
    void rest(double seconds);
    void show_progress();
    u64 errors() const;
    double elapsed_s() const;

    const Load& load_;
    BurnRun* burn_;
    MemoryRun* memory_;
    LoadProgress& progress_;
    double start_s_ = 0;
    double seconds_ = 0;
    double burn_s_ = 0;
    double memory_s_ = 0;
    std::optional<double> first_error_s_;
    // How things stood when the live rates were last worked out.
    struct Mark {
        double at_s = 0;
        u64 products = 0;
        double bytes = 0;
    } shown_;
};

} // namespace culimit
