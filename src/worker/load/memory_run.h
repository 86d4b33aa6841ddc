// Runs a test of memory, a step at a time.
#pragma once

#include "model/plan/memory_patterns.h"
#include "worker/load/load_errors.h"
#include "worker/load/sampled_times.h"

namespace culimit {

class MemoryRun {
public:
    // With `corrupt`, that word is corrupted once, after it has first been written.
    MemoryRun(const MemoryTest& test, Checker& checker, const Buffer& buffer, u8* data,
              std::optional<u64> corrupt);

    // Does the next step, and waits for it. Of a hold it does nothing, and gives the seconds.
    double advance();

    // Whether all that has been written has been checked.
    bool is_between_patterns() const { return step_ == 0; }
    u64 passes() const { return pass_; }
    double bytes_moved() const { return bytes_moved_; }
    const LoadErrors& errors() const { return errors_; }
    // Of the sweeps that check and rewrite all of it.
    const SampledTimes& times() const { return times_; }

private:
    bool perform(const Sweep& sweep);
    void read_back(const Sweep& sweep);
    std::string place() const;

    const MemoryTest& test_;
    Device& device_;
    u8* data_;
    std::optional<u64> corrupt_;
    LoadErrors errors_;
    SampledTimes times_;
    std::vector<PatternSteps> patterns_;
    u64 pass_ = 0;
    std::size_t pattern_ = 0;
    std::size_t step_ = 0;
    double bytes_moved_ = 0;
};

} // namespace culimit
