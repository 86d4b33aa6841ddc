// A progress bar that weighs cases by their estimated times, corrected by the pace so far.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace culimit {

class Progress {
public:
    // Cases that will not run weigh nothing.
    explicit Progress(const std::vector<double>& estimates_s);

    // With `done` cases behind it after `elapsed_s`: "[####......] 12/40, about 8 s left".
    // The next has run for `in_case_s`.
    std::string describe(std::size_t done, double elapsed_s, double in_case_s = 0) const;

private:
    // The sum of the estimates before each case, and then that of all.
    std::vector<double> before_;
};

} // namespace culimit
