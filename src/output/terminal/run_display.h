// A run as the terminal shows it: a line for each scenario, failures in full, and a summary.
#pragma once

#include "output/terminal/console.h"
#include "output/terminal/progress.h"
#include "runner/run.h"

namespace culimit {

class RunDisplay final : public RunListener {
public:
    // Prints what is being tested.
    RunDisplay(Console& console, const Report& report, const std::vector<Case>& cases,
               const SkipRules& skip_rules);

    void case_started(std::size_t position) override;
    void case_done(std::size_t position) override;
    void still_running(const std::optional<Point>& card, const LoadProgress& load) override;

    void conclude(const fs::path& folder);

private:
    void show_scenario();
    void show_failures(std::size_t first, std::size_t end);

    Console& console_;
    const Report& report_;
    const std::vector<Case>& cases_;
    Progress progress_;
    std::size_t name_width_ = 0;
    // The first case whose scenario has no line yet.
    std::size_t shown_ = 0;
    std::size_t running_ = 0;
    double start_s_;
    double case_start_s_ = 0;
    double next_draw_s_ = 0;
    double next_line_s_ = 0;
    // That the loads so far have found.
    u64 errors_ = 0;
};

} // namespace culimit
