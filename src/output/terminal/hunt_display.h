// A hunt as the terminal shows it: a live line, each new finding as it comes, and a summary.
#pragma once

#include "model/result/report.h"
#include "output/terminal/console.h"
#include "scenario/known/known_faults.h"
#include "support/files.h"

namespace culimit {

class HuntDisplay {
public:
    // Prints what is being tested.
    HuntDisplay(Console& console, const Report& report);

    void still_running(double elapsed_s, double until_s);
    void found(const Finding& finding);
    void conclude(const fs::path& folder, const KnownFaults& known);

private:
    Console& console_;
    const Report& report_;
    double next_draw_s_ = 0;
};

} // namespace culimit
