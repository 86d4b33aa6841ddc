// Which times have changed beyond their noise, case by case and in total.
#pragma once

#include "output/compare/comparison.h"

namespace culimit {

class TimeJudge {
public:
    TimeJudge(RunSet& set, const CompareOptions& options) : set_(set), options_(options) {}

    // For a case that was right in both runs.
    void hold_against(const std::string& id, const RunDigest& earlier, const RunDigest& later);
    // After the last case.
    void judge_totals();

private:
    struct Total {
        TimeDigest before;
        TimeDigest after;
        std::vector<TimeShare> shares;
        // The later run, if a case of it has a weight.
        const RunDigest* weighted = nullptr;
    };

    static void add_weights(TotalTime& sum, Total total);
    void judge(Change change, const TimeDigest& before, const TimeDigest& after);
    void leave_unjudged(Change change, std::string_view why);

    RunSet& set_;
    const CompareOptions& options_;
    // By the later run's label.
    std::map<std::string, Total> totals_;
};

} // namespace culimit
