// Runs a test of memory, a stroke at a time.
#pragma once

#include "model/plan/strokes.h"
#include "worker/load/error_book.h"
#include "worker/load/pace.h"

namespace culimit {

class MemoryRun {
public:
    // With `corrupt`, that word is corrupted once, after it has first been written.
    MemoryRun(const MemoryTest& test, Checker& checker, const Buffer& buffer, u8* data,
              std::optional<u64> corrupt);

    // Does the next stroke, and waits for it. Of a hold it does nothing, and gives the seconds.
    double advance();

    // Whether all that has been written has been checked.
    bool is_between_patterns() const { return stroke_ == 0; }
    u64 passes() const { return pass_; }
    double bytes_moved() const { return bytes_moved_; }
    const ErrorBook& errors() const { return errors_; }
    // Of the sweeps that check and rewrite all of it.
    const Pace& pace() const { return pace_; }

private:
    bool perform(const Sweep& sweep);
    void read_back(const Sweep& sweep);
    std::string place() const;

    const MemoryTest& test_;
    Device& device_;
    u8* data_;
    std::optional<u64> corrupt_;
    ErrorBook errors_;
    Pace pace_;
    std::vector<Exercise> exercises_;
    u64 pass_ = 0;
    std::size_t exercise_ = 0;
    std::size_t stroke_ = 0;
    double bytes_moved_ = 0;
};

} // namespace culimit
