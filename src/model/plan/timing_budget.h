// How long a case may spend on repeating its work for timing.
#pragma once

namespace culimit {

struct TimingBudget {
    // The first few repeats are made even if they take longer.
    double ms = 0;
    // A library call or a user's code is not repeated if its first run took longer.
    double longest_call_ms = 20;

    static void fields(auto& self, auto&& visit) {
        visit("ms", self.ms);
        visit("longest_call_ms", self.longest_call_ms);
    }
};

} // namespace culimit
